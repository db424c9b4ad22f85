#include "analytic/messages/backlogged_limit.hpp"

#include <algorithm>
#include <utility>

#include "analytic/theory/bisection.hpp"

namespace weft {
namespace {

constexpr Ratio limit_resolution = 2e-3;

/// The rate that would fill a channel if nothing blocked.
PerSecond capacity_of(const FlowGraph& graph, const FlowGraph::Solution& idle) {
  Seconds most = 0;
  for (std::size_t i = 0; i < graph.orbits.size(); ++i)
    most = std::max(most, graph.orbits[i].flow.total() * idle.holding[i]);
  return 1 / most;
}

}  // namespace

FlowGraph::Solver ending_as_backlogged(const FlowGraph& graph, FlowGraph::Solver open,
                                       const FlowGraph::Solver& backlogged) {
  const auto idle = open(1e-9);
  if (!idle) return open;
  const PerSecond capacity = capacity_of(graph, *idle);
  const auto limit_of = [&](const FlowGraph::Solver& solve) {
    const auto is_stable = [&](Ratio share) {
      const auto solution = solve(share * capacity);
      return solution && !solution->saturated ? 1 : 0;
    };
    return bracket_of_root(is_stable, 0, 1, limit_resolution).second;
  };
  const double stretch = limit_of(open) / limit_of(backlogged);
  return [stretch, open = std::move(open)](PerSecond rate) {
    auto solution = open(rate * stretch);
    if (solution)
      for (Seconds& wait : solution->waits) wait /= stretch;
    return solution;
  };
}

}  // namespace weft
