#include "analytic/rules/unloaded_worms.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "analytic/representable.hpp"

namespace weft {

double Worms::mean_of(const std::function<double(double)>& function) const {
  if (!sizes) return function(static_cast<double>(flits - 1));
  return sizes->mean_of([&](Bytes size) { return function(std::ceil(size / flit_size * (1 - 1e-12)) - 1); });
}

UnloadedWorms::UnloadedWorms(FlowGraph flows, const Worms& worms)
    : graph(std::move(flows)),
      following{worms.mean_of([](double flits) { return flits; }),
                worms.mean_of([](double flits) { return flits * flits; })} {
  for (std::size_t hop = 0; hop < graph.most_hops; ++hop)
    if (const Ratio share =
            worms.mean_of([&](double flits) { return flits >= static_cast<double>(hop * worms.buffer_flits) ? 1 : 0; });
        share > 0)
      reaches.push_back(share);
  if (worms.sizes) graph.sample.kinds.clear();
  for (const auto& turn : graph.turns)
    turn_shares.push_back(turn.from == outside ? 0 : turn.flow.total() / graph.orbits[turn.from].flow.total());
  std::vector<Seconds> crossings;
  std::vector<Seconds> hops;
  for (const auto& orbit : graph.orbits) {
    crossings.push_back(orbit.occupancy(worms.flit_size));
    hops.push_back(crossings.back() - orbit.channel.overlap(worms.flit_size) + orbit.channel.delay);
  }
  lone = graph.transfer(hops);
  std::vector<Seconds> tails = crossings;
  for (Seconds& tail : tails) tail *= following.mean;
  graph.time_routes(hops, tails);
  unit = time_unit_for(crossings);
  for (Seconds& crossing : crossings) crossing /= unit;

  std::vector<Pace> paces(graph.orbits.size());
  Seconds threshold = 0;
  for (const Seconds next : std::set<Seconds>(crossings.begin(), crossings.end()))
    add_pace(std::exchange(threshold, next), next, crossings, paces, worms);
  for (std::size_t i = 0; i < paces.size(); ++i) {
    const auto& [pace, on_arrival] = paces[i];
    bodies.push_back(
        Moments::constant(crossings[i]).then({following.mean * pace.mean, following.square * pace.square}));
    slacks.push_back(static_cast<double>(worms.buffer_flits) * on_arrival - crossings[i]);
  }
  lags.resize(paces.size());
  for (const auto& turn : graph.turns)
    if (turn.from != outside && graph.leaves_store(turn))
      lags[turn.to] += turn.fan_in * graph.share_of_input(turn) * following.mean *
                       std::max(0.0, paces[turn.from].on_arrival - paces[turn.to].of_flits.mean);
  for (std::size_t i = 0; i < lags.size(); ++i) has_long_lags = has_long_lags || lags[i] > bodies[i].mean;
}

// Flits follow at the pace of the slowest channel between the stores before and after them. The mean of that pace is
// the integral of the chance that it exceeds a threshold. This adds the stretch from `threshold` to `next`.
void UnloadedWorms::add_pace(Seconds threshold, Seconds next, const std::vector<Seconds>& crossings,
                             std::vector<Pace>& paces, const Worms& worms) {
  const auto is_slow = [&](std::size_t i) { return crossings[i] > threshold; };
  const std::vector<Ratio> on_route = graph.shares_that_passed(is_slow);
  const std::vector<Ratio> behind = graph.shares_that_passed(is_slow, FlowGraph::Since::last_store);
  const std::vector<Ratio> ahead = shares_slowed_ahead(is_slow, worms);
  for (std::size_t i = 0; i < paces.size(); ++i) {
    paces[i].of_flits.add(1 - (1 - behind[i]) * (1 - ahead[i]),
                          {next - threshold, next * next - threshold * threshold});
    paces[i].on_arrival += behind[i] * (next - threshold);
    graph.add_transfer(lone, graph.orbits[i].endings * graph.orbits[i].count,
                       following.mean * on_route[i] * (next - threshold) * unit);
  }
}

// The flits that fit into the buffers before a slow channel leave this one at its own pace.
std::vector<Ratio> UnloadedWorms::shares_slowed_ahead(const std::function<bool(std::size_t)>& is_slow,
                                                      const Worms& worms) const {
  const std::size_t count = graph.orbits.size();
  std::vector<Ratio> shares(count);
  std::vector<Ratio> first_slow(count);  // The chance that the first slow channel is so many hops ahead.
  for (std::size_t i = 0; i < count; ++i) first_slow[i] = is_slow(i) ? 1 : 0;
  for (std::size_t hop = 0; hop < reaches.size(); ++hop) {
    const std::vector<Ratio> nearer = std::exchange(first_slow, std::vector<Ratio>(count));
    for (std::size_t i = 0; i < graph.turns.size(); ++i)
      if (const auto& turn = graph.turns[i]; !graph.leaves_store(turn) && !is_slow(turn.from))
        first_slow[turn.from] += turn.fan_out * turn_shares[i] * nearer[turn.to];
    const auto room = static_cast<double>(hop * worms.buffer_flits);
    const Ratio held_back =
        hop == 0 ? 1 : worms.mean_of([&](double flits) { return std::max(0.0, flits - room); }) / following.mean;
    for (std::size_t i = 0; i < count; ++i) shares[i] += first_slow[i] * held_back;
  }
  return shares;
}

}  // namespace weft
