#pragma once

#include "platforms/topologies/named_topology.hpp"

namespace weft {

/// Without the links and switches under `failures`. What it refuses lies with one of those keys.
[[nodiscard]] std::shared_ptr<const NamedTopology> with_failures(std::shared_ptr<const NamedTopology> whole,
                                                                 const TopologySettings& settings);

/// It may have fallen apart. Each cable is given by either of its channels.
[[nodiscard]] std::shared_ptr<const NamedTopology> without_cables(std::shared_ptr<const NamedTopology> whole,
                                                                  const Route& cables);

/// Refuses a graph that is too large for that.
void check_size_for_failures(const SwitchGraph& graph, const char* key);

}  // namespace weft
