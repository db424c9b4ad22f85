#pragma once

#include "analytic/messages/flow_graph.hpp"

namespace weft {

/// The solver for open traffic, with its curve stretched or shrunk so that it ends where the one for backlogged sources
/// does. The waits at light load stay as they are.
[[nodiscard]] FlowGraph::Solver ending_as_backlogged(const FlowGraph& graph, FlowGraph::Solver open,
                                                     const FlowGraph::Solver& backlogged);

}  // namespace weft
