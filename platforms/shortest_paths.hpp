#pragma once

#include "platforms/fabric.hpp"

namespace weft {

/// A fabric whose nodes are all the vertices of a connected platform, with two channels per link. Routes have the least
/// delay, and then the fewest hops.
[[nodiscard]] Fabric shortest_path_fabric(const Platform& platform, const std::string& group);

/// A short round trip through all nodes along their routes, from node 0.
[[nodiscard]] std::vector<NodeId> short_tour(const Fabric& fabric, Seconds per_hop);

}  // namespace weft
