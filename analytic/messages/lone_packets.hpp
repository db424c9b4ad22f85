#pragma once

#include "analytic/messages/flow_graph.hpp"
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

/// A orbit's channel for a packet that meets no other, in cycles.
struct LoneTimes {
  bool is_injection = false;
  bool is_ejection = false;
  double header = 0;  ///< For a header to pass the router before it, and then the link.
  double stall = 0;   ///< What a header takes longer than other flits in the router after it.
  double period = 1;  ///< From one flit to the next on the link.
  double pace = 1;    ///< The same within one packet.
  double credit_loop = 0;
};

[[nodiscard]] std::vector<LoneTimes> lone_times(const FlowGraph& graph, const Routers& routers);

/// Dally and Towles's zero-load latency: the routers' and links' delays, and a cycle for each flit that follows.
[[nodiscard]] MessageLatency textbook_lone_packets(const FlowGraph& graph, const Routers& routers);
/// The same with the credit loops and slow links that hold the tail back.
[[nodiscard]] MessageLatency lone_packets(const FlowGraph& graph, const Routers& routers);

}  // namespace weft
