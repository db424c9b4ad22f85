// docs/theory/network-models.md has the derivation.

#include "analytic/messages/slow_spells.hpp"

#include <algorithm>
#include <utility>

namespace weft {
namespace {

/// By orbit: its own messages' share of the channels that they wait for up to the next store, weighted by the waits.
std::vector<Ratio> own_shares(const FlowGraph& graph, const FlowGraph::Solution& solution) {
  std::vector<Seconds> waits(graph.orbits.size());
  std::vector<Seconds> own(waits.size());
  for (std::size_t hop = 0; hop < graph.most_hops; ++hop) {
    const std::vector<Seconds> waits_on = std::exchange(waits, std::vector<Seconds>(waits.size()));
    const std::vector<Seconds> own_on = std::exchange(own, std::vector<Seconds>(own.size()));
    for (std::size_t i = 0; i < graph.turns.size(); ++i) {
      const auto& turn = graph.turns[i];
      if (graph.leaves_store(turn)) continue;
      const Ratio taking = turn.fan_out * turn.flow.total() / graph.orbits[turn.from].flow.total();
      waits[turn.from] += taking * (solution.waits[i] + waits_on[turn.to]);
      own[turn.from] += taking * graph.share_of_input(turn) * (solution.waits[i] + own_on[turn.to]);
    }
  }
  for (std::size_t i = 0; i < own.size(); ++i) own[i] = waits[i] > 0 ? own[i] / waits[i] : 0;
  return own;
}

}  // namespace

std::vector<Seconds> waits_for_slow_spells(const FlowGraph& graph, const FlowGraph::Solution& solution,
                                           const FlowGraph::Solution& lighter, Ratio share, PerSecond rate) {
  const std::vector<Ratio> own = own_shares(graph, solution);
  std::vector<Seconds> waits;
  for (const auto& turn : graph.turns) {
    waits.push_back(0);
    const Ratio load = solution.loads[turn.to];
    if (!graph.leaves_store(turn) || !(load > 0) || load >= 1) continue;
    const double elasticity = std::max(0.0, std::log(lighter.loads[turn.to] / load) / std::log(share) - 1);
    const Seconds holding = load / (rate * graph.orbits[turn.to].flow.total());
    waits.back() = elasticity * elasticity * own[turn.to] * (1 - own[turn.to]) * load * holding / (2 * (1 - load));
  }
  return waits;
}

}  // namespace weft
