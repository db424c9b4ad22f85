#pragma once

#include "platforms/topologies/named_topology.hpp"

namespace weft {

/// Without the links under `failures`. What it refuses lies with the key `failures.links`.
[[nodiscard]] std::unique_ptr<NamedTopology> with_failures(std::unique_ptr<NamedTopology> whole,
                                                           const TopologySettings& settings);

}  // namespace weft
