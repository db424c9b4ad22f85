#pragma once

#include "platforms/fabric.hpp"

namespace weft {

/// For a connected fabric whose switches are all hosts. Routes have the least delay, and then the fewest hops.
[[nodiscard]] std::shared_ptr<const Routing> shortest_paths(const Fabric& fabric);

/// A short round trip through all nodes along their routes, from node 0.
[[nodiscard]] std::vector<NodeId> short_tour(const Fabric& fabric, Seconds per_hop);

}  // namespace weft
