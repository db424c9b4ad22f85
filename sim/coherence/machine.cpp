#include "sim/coherence/machine.hpp"

namespace weft::shared_memory {

Machine::Machine(Parameters given, const Fabric& network, Engine& engine, std::uint64_t seed)
    : parameters(std::move(given)),
      fabric(&network),
      paths(parameters, network),
      hosts(parameters.has_fabric() ? std::vector<std::string>(network.nodes.size(), clock_host) : network.nodes),
      agenda(engine),
      fibres(parameters, network, paths, agenda),
      caches(paths.nodes(), Cache(parameters.sets(), parameters.ways)) {
  if (parameters.has_fabric()) interconnect.emplace(parameters, network, agenda, seed);
}

Version Machine::in_memory(Line line) const {
  const auto found = memory.find(line);
  return found == memory.end() ? 0 : found->second;
}

bool Machine::hits(const Access& access) {
  const Copy* copy = caches[access.node].find(access.line);
  return cache_rules(copy != nullptr ? copy->state : State::invalid, access.is_write ? Event::write : Event::read)
             .action == Action::none;
}

// A write miss holds its line as a reader would, until it is performed.
std::optional<Copy> Machine::fill(const Access& access, Version version, bool is_alone) {
  const State state = cache_rules(State::invalid, is_alone ? Event::read_alone : Event::read).next;
  const auto victim = caches[access.node].insert({access.line, state, version});
  if (victim && is_dirty(*victim)) ++dirty_evictions;
  return victim;
}

void Machine::perform(const Access& access) {
  Cache& cache = caches[access.node];
  cache.touch(access.line);
  if (!access.is_write) return;
  Copy& copy = *cache.find(access.line);
  apply(copy, Event::write);
  ++copy.version;
}

Action Machine::snoop(NodeId node, Line line, Event event) {
  Copy* copy = caches[node].find(line);
  if (copy == nullptr) return Action::none;
  const auto& row = cache_rules(copy->state, event);
  if (row.next == State::invalid) {
    caches[node].remove(line);
    ++invalidations;
  } else {
    copy->state = row.next;
  }
  return row.action;
}

void Machine::restart() { interconnect ? interconnect->restart() : fibres.restart(); }

std::vector<Detail> Machine::utilisations() const {
  return interconnect ? interconnect->details() : fibres.utilisations();
}

}  // namespace weft::shared_memory
