#pragma once

#include "analytic/messages/flow_graph.hpp"

namespace weft {

/// By turn: what bursty senders wait beyond the solution's waits, which are for Poisson streams.
[[nodiscard]] std::vector<Moments> waits_for_bursts(const FlowGraph& graph, const FlowGraph::Solution& solution,
                                                    double rate);

}  // namespace weft
