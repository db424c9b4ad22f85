#include "sim/coherence/machine.hpp"

namespace weft::shared_memory {

Machine::Machine(Parameters given, const Fabric& network, Engine& engine)
    : parameters(std::move(given)),
      fabric(&network),
      paths(parameters, network),
      hosts(network.nodes),
      agenda(engine),
      fibres(parameters, network, paths, agenda),
      caches(paths.nodes(), Cache(parameters.sets(), parameters.ways)) {}

Version Machine::in_memory(Line line) const {
  const auto found = memory.find(line);
  return found == memory.end() ? 0 : found->second;
}

void Machine::perform(const Access& access) {
  Cache& cache = caches[access.node];
  cache.touch(access.line);
  if (!access.is_write) return;
  Copy& copy = *cache.find(access.line);
  copy.state = State::dirty;
  ++copy.version;
}

void Machine::invalidate(NodeId node, Line line) {
  if (caches[node].remove(line)) ++invalidations;
}

}  // namespace weft::shared_memory
