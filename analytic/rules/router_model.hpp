#pragma once

#include "analytic/messages/lone_packets.hpp"
#include "analytic/model.hpp"

namespace weft {

/// The model of virtual-channel routers, along the rate of messages. The graph's orbits are classes of virtual
/// channel.
[[nodiscard]] Curve router_model(FlowGraph graph, const Routers& routers);

}  // namespace weft
