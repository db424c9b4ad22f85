#pragma once

#include "analytic/messages/flow_graph.hpp"

namespace weft {

/// By turn: what messages wait in a store because successive holding times go up and down together. `lighter` is the
/// solution at `share` of the rate.
[[nodiscard]] std::vector<Seconds> waits_for_slow_spells(const FlowGraph& graph, const FlowGraph::Solution& solution,
                                                         const FlowGraph::Solution& lighter, Ratio share,
                                                         PerSecond rate);

}  // namespace weft
