#include "analytic/messages/router_model.hpp"
namespace weft {
MessageLatency textbook_lone_packets(const FlowGraph&, const Routers&) { return {.internal_share = 1}; }
Curve router_model(FlowGraph, const Routers&) {
  return [](double) { return Prediction{.refusal = "none"}; };
}
}  // namespace weft
