#include "sim/coherence/programs.hpp"

#include <algorithm>
#include <cerrno>
#include <map>
#include <system_error>

#include "core/errors.hpp"
#include "workloads/memory_trace.hpp"

namespace weft::shared_memory {
namespace {

constexpr std::size_t block_size = 2048;

void require_spool(bool worked) {
  if (!worked) throw std::system_error(errno, std::generic_category(), "cannot keep the trace in a temporary file");
}

}  // namespace

Program random_addresses(Machine& machine, Random& random) {
  return {[&machine, &random](NodeId node) {
    Cache& cache = machine.caches[node];
    const std::uint64_t lines = machine.parameters.shared_lines();
    Access access{.node = node, .is_write = !random.chance(machine.parameters.read_ratio)};
    if (cache.size() == lines || (cache.size() > 0 && random.chance(machine.parameters.hit_ratio))) {
      access.line = cache.line_at(random.below(cache.size()));
    } else {
      do access.line = random.below(lines);
      while (cache.find(access.line) != nullptr);
    }
    return access;
  }};
}

Program drawn_states(Machine& machine, Protocol& protocol, Random& random) {
  const NodeId nodes = machine.paths.nodes();
  const DrawnSharing sharing(machine.parameters, nodes);
  if (!sharing.flaw().empty()) refuse("workload: cannot be drawn: {}", sharing.flaw());
  struct Staged {
    Line line = 0;
    NodeId other = 0;
  };
  const auto staged = std::make_shared<std::vector<Staged>>(nodes);
  return {[&machine, &protocol, &random, nodes, sharing, staged](NodeId node) {
    auto& [line, other] = (*staged)[node];
    if (line / nodes == node + 1)
      for (const NodeId holder : {node, other}) machine.caches[holder].remove(line);
    // Each processor has lines of its own, one at every home.
    line = Line{node + 1} * nodes + random.below(nodes);
    other = random.below_except(nodes, node);
    const Ratio reads = machine.parameters.read_ratio;
    if (random.chance(machine.parameters.hit_ratio)) {
      const bool clean = random.chance(reads);
      machine.caches[node].insert({line, clean ? State::shared : State::modified});
      if (clean) machine.caches[other].insert({line, State::shared});
    } else if (const Ratio drawn = random.uniform(); drawn < sharing.clean + sharing.dirty) {
      machine.caches[other].insert({line, drawn < sharing.clean ? State::shared : State::modified});
    }
    protocol.adopt(line);
    return Access{node, line, !random.chance(reads)};
  }};
}

SpooledTrace::SpooledTrace(const Parameters& parameters, NodeId nodes) : blocks_(nodes) {
  std::FILE* opened = std::tmpfile();
  require_spool(opened != nullptr);
  file_.reset(opened, [](std::FILE* file) { std::fclose(file); });
  std::vector<std::vector<Reference>> pending(nodes);
  const auto flush = [&](std::size_t node) {
    std::vector<Reference>& block = pending[node];
    if (block.empty()) return;
    blocks_[node].push_back({std::ftell(opened), block.size()});
    require_spool(std::fwrite(block.data(), sizeof(Reference), block.size(), opened) == block.size());
    block.clear();
  };
  std::uint64_t turn = 0;
  read_memory_trace(parameters.trace, nodes, [&](const MemoryReference& reference) {
    pending[reference.processor].push_back(
        {reference.address / static_cast<std::uint64_t>(parameters.line_size), turn++, reference.is_write});
    if (pending[reference.processor].size() == block_size) flush(reference.processor);
  });
  for (NodeId node = 0; node < nodes; ++node) flush(node);
}

class SpooledTrace::Replay {
 public:
  Replay(const SpooledTrace& trace, Machine& machine)
      : trace_(&trace), machine_(&machine), cursors_(trace.blocks_.size()) {}

  bool has_more(NodeId node) {
    auto& [references, read, blocks_read] = cursors_[node];
    if (read < references.size()) return true;
    if (blocks_read == trace_->blocks_[node].size()) return false;
    const Block block = trace_->blocks_[node][blocks_read++];
    references.resize(block.size);
    read = 0;
    std::FILE* file = trace_->file_.get();
    require_spool(std::fseek(file, block.offset, SEEK_SET) == 0 &&
                  std::fread(references.data(), sizeof(Reference), block.size, file) == block.size);
    return true;
  }

  Access next(NodeId node) {
    const Reference reference = cursors_[node].references[cursors_[node].read++];
    if (machine_->parameters.order == Order::file && reference.turn != ended_) {
      waiting_[reference.turn] = machine_->agenda.self();
      machine_->agenda.suspend();
    }
    return {node, reference.line, reference.is_write};
  }

  void access_ended() {
    if (const auto next = waiting_.extract(++ended_)) machine_->agenda.wake(next.mapped());
  }

 private:
  struct Cursor {
    std::vector<Reference> references;
    std::size_t read = 0;
    std::size_t blocks_read = 0;
  };

  const SpooledTrace* trace_;
  Machine* machine_;
  std::vector<Cursor> cursors_;
  std::map<std::uint64_t, Agenda::Actor> waiting_;  ///< By turn.
  std::uint64_t ended_ = 0;
};

Program SpooledTrace::replay(Machine& machine) const {
  const auto replay = std::make_shared<Replay>(*this, machine);
  return {[replay](NodeId node) { return replay->next(node); },
          [replay](NodeId node) { return replay->has_more(node); }, [replay] { replay->access_ended(); },
          machine.parameters.order == Order::file};
}

}  // namespace weft::shared_memory
