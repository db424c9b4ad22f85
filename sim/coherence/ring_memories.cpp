#include "sim/coherence/ring_memories.hpp"

#include <algorithm>

namespace weft::shared_memory {
namespace {

Version version_in(const std::unordered_map<Line, Version>& versions, Line line) {
  const auto found = versions.find(line);
  return found == versions.end() ? 0 : found->second;
}

}  // namespace

RingMemories::RingMemories(Machine& machine, RingHops& hops)
    : machine_(&machine),
      hops_(&hops),
      has_homes_(machine.parameters.architecture == Architecture::ring_numa),
      memories_(machine.paths.nodes()) {}

NodeId RingMemories::memory_for(const Access& access) const {
  return has_homes_ ? machine_->home_of(access.line) : access.node;
}

Version RingMemories::written_back(NodeId node, Line line) const {
  return version_in(memories_[node].written_back, line);
}

void RingMemories::read(const Read& read) {
  Access& access = *read.access;
  Memory& memory = memories_[memory_for(access)];
  const Version version = version_in(memory.lines, access.line);
  if (version < read.newest) {
    access.blocked = true;
    memory.waiting.push_back(read);
    return;
  }
  machine_->charge(access, Activity::blocked);
  machine_->agenda.after(machine_->parameters.memory_time, [this, read, version] {
    machine_->charge(*read.access, Activity::memory);
    send_to_reader(memory_for(*read.access), read, version);
  });
}

void RingMemories::supply(NodeId owner, Version version, const Read& read) {
  machine_->charge(*read.access, Activity::write_back);
  send_to_reader(owner, read, version);
}

void RingMemories::send_to_reader(NodeId from, const Read& read, Version version) {
  const NodeId reader = read.access->node;
  if (from == reader) return read.delivered(version);
  machine_->fibres.count_line(from, reader);
  hops_->carry_line(from, reader, [read, version, reader](NodeId node) {
    if (node == reader) read.delivered(version);
  });
}

void RingMemories::evict(NodeId node, const Copy& victim) {
  const NodeId last = has_homes_ ? machine_->home_of(victim.line) : machine_->paths.before(node);
  memories_[node].written_back[victim.line] = victim.version;
  machine_->fibres.count_line(node, last);
  spread(node, last, victim, [] {});
}

void RingMemories::write_back(NodeId owner, Version version, const Read& read) {
  const Copy copy{read.access->line, State::shared, version};
  const NodeId memory = memory_for(*read.access);
  memories_[owner].written_back[copy.line] = version;
  machine_->fibres.count_line(owner, memory);
  spread(owner, memory, copy, [this, owner, memory, copy, read] {
    // Every node has a copy of memory, so the line goes on round the ring.
    if (!has_homes_) spread(memory, machine_->paths.before(owner), copy, [] {});
    machine_->charge(*read.access, Activity::write_back);
    this->read(read);
  });
}

void RingMemories::spread(NodeId from, NodeId to, const Copy& copy, const RingHops::Arrival& arrival) {
  const auto reached = [this, to, copy, arrival](NodeId node) {
    if (node == to || !has_homes_) store(node, copy);
    if (node == to) arrival();
  };
  reached(from);
  if (from != to) hops_->carry_line(from, to, reached);
}

void RingMemories::store(NodeId node, const Copy& copy) {
  Memory& memory = memories_[node];
  // A later write-back can overtake an earlier one on another wavelength.
  memory.lines[copy.line] = std::max(memory.lines[copy.line], copy.version);
  for (const Read& waiting : std::exchange(memory.waiting, {})) read(waiting);
}

}  // namespace weft::shared_memory
