// docs/theory/network-models.md has the derivation.

#include "analytic/messages/percentiles.hpp"

#include <algorithm>

#include <boost/math/special_functions/gamma.hpp>

#include "analytic/theory/bisection.hpp"

namespace weft {
namespace {

/// Routes are taken together if their lone latencies and their mean waits differ by less than these shares.
constexpr Ratio alike_in_latency = 0.005;
constexpr Ratio alike_in_wait = 0.1;
constexpr Ratio precision = 1e-7;

struct Wait {
  Ratio never = 1;  ///< The chance that it is 0.
  Seconds mean = 0;
  double variance = 0;
};

/// As in Pollaczek and Khinchine's formula, it is a geometric number of residual holding times.
Wait wait_of(Seconds mean, const Moments& residual) {
  if (!(mean > 0) || !(residual.mean > 0)) return {};
  return {residual.mean / (residual.mean + mean), mean, mean * mean + mean * residual.square / residual.mean};
}

/// It is 0, or else exponential.
Wait wait_of(const Moments& burst) {
  if (!(burst.mean > 0)) return {};
  return {std::max(0.0, 1 - 2 * burst.mean * burst.mean / burst.square), burst.mean,
          burst.square - burst.mean * burst.mean};
}

/// Of the waits before and after a turn. That of the two channels' arrivals counts while the second is busy.
Ratio correlation_at(const FlowGraph& graph, const FlowGraph::TurnOrbit& turn, const FlowGraph::Solution& solution) {
  if (turn.from == outside) return 0;
  return turn.flow.total() / std::sqrt(graph.orbits[turn.from].flow.total() * graph.orbits[turn.to].flow.total()) *
         solution.loads[turn.to];
}

}  // namespace

LatencyDistribution::LatencyDistribution(const FlowGraph& graph, const FlowGraph::Solution& solution,
                                         const std::vector<Moments>& burst_waits) {
  std::map<std::pair<long, long>, Part> parts;
  for (const RouteSample::Kind& route : graph.sample.kinds) {
    Wait sum;
    Seconds carried = 0;
    for (const std::uint32_t index : route.turns) {
      const FlowGraph::TurnOrbit& turn = graph.turns[index];
      const Wait plain = wait_of(solution.waits[index], solution.residuals[turn.to]);
      const Wait burst = wait_of(burst_waits[index]);
      const Seconds deviation = std::sqrt(plain.variance + burst.variance);
      carried *= correlation_at(graph, turn, solution);
      sum = {sum.never * plain.never * burst.never, sum.mean + plain.mean + burst.mean,
             sum.variance + deviation * (deviation + 2 * carried)};
      carried += deviation;
    }
    const auto bin = [](Seconds time, Ratio width) { return std::lround(std::log(std::max(time, 1e-300)) / width); };
    Part& part = parts[{bin(route.lone, alike_in_latency), bin(sum.mean, alike_in_wait)}];
    part.share += route.share;
    part.lone += route.share * route.lone;
    part.waits += route.share * (1 - sum.never);
    part.wait.add(route.share, {sum.mean, sum.variance + sum.mean * sum.mean});
  }
  for (const auto& [key, part] : parts)
    parts_.push_back(
        {part.share, part.lone / part.share, part.waits / part.share,
         part.waits > 0 ? Moments{part.wait.mean / part.waits, part.wait.square / part.waits} : Moments{}});
}

Ratio LatencyDistribution::share_above(Seconds latency) const {
  Ratio above = 0;
  for (const auto& [share, lone, waits, wait] : parts_) {
    const double variance = wait.square - wait.mean * wait.mean;
    if (latency < lone)
      above += share;
    else if (variance > 0)
      above += share * waits *
               boost::math::gamma_q(wait.mean * wait.mean / variance, (latency - lone) * wait.mean / variance);
  }
  return above;
}

Seconds LatencyDistribution::percentile(Ratio share) const {
  Seconds mean = 0;
  for (const Part& part : parts_) mean += part.share * (part.lone + part.waits * part.wait.mean);
  if (!(mean > 0)) return 0;
  // By Markov's inequality it lies below this.
  const Seconds most = mean / (1 - share);
  return bracket_of_root([&](Seconds latency) { return share_above(latency) - (1 - share); }, 0, most, precision * mean)
      .second;
}

}  // namespace weft
