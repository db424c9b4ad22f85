#pragma once

#include "analytic/model.hpp"
#include "analytic/rules/unloaded_worms.hpp"

namespace weft {

/// The mean latency of a message that meets no other.
[[nodiscard]] MessageLatency lone_worms(const FlowGraph& graph, const Worms& worms);

/// The route-aware model of wormhole switching, along the rate of messages.
[[nodiscard]] Curve wormhole_model(FlowGraph graph, const Worms& worms, const StoreName& store);

}  // namespace weft
