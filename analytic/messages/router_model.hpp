#pragma once

#include "analytic/messages/flow_graph.hpp"
#include "analytic/model.hpp"
#include "core/router_settings.hpp"
#include "platforms/router_clock.hpp"

namespace weft {

struct Routers {
  RouterSettings settings;
  RouterClock clock;
  std::size_t flits;
  std::size_t buffer_flits;
  std::map<VcClass, std::uint32_t> vcs;  ///< Of each class.
};

/// Dally and Towles's zero-load latency: the routers' and links' delays, and a cycle for each flit that follows.
[[nodiscard]] MessageLatency textbook_lone_packets(const FlowGraph& graph, const Routers& routers);

/// The model of virtual-channel routers, along the rate of messages. The graph's bundles are classes of virtual
/// channel.
[[nodiscard]] Curve router_model(FlowGraph graph, const Routers& routers);

}  // namespace weft
