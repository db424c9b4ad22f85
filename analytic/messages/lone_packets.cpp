#include "analytic/messages/lone_packets.hpp"

#include <cmath>
#include <utility>

namespace weft {
namespace {

/// The cycles that pass in so many steps of a router's own clock, from the first step of a cycle on.
double cycles_of(std::int64_t steps, double speedup) {
  constexpr int phases = 1000;
  double sum = 0;
  for (int cycle = 0; cycle < phases; ++cycle)
    sum +=
        std::ceil((std::floor(cycle * speedup + 1e-9) + static_cast<double>(steps) + 1) / speedup - 1e-9) - 1 - cycle;
  return sum / phases;
}

/// For each number of cycles by which a tail may be later than a cycle per flit, the share of the packets.
using Lags = std::map<double, Ratio>;

/// Where orbits lead into each other in a ring, some routes never end. They are like the others.
void normalise(Lags& shares) {
  Ratio sum = 0;
  for (const auto& entry : shares) sum += entry.second;
  for (auto& entry : shares) entry.second /= sum;
}

}  // namespace

std::vector<LoneTimes> lone_times(const FlowGraph& graph, const Routers& routers) {
  const RouterSettings& rules = routers.settings;
  const double for_header = cycles_of(rules.pipeline() - 1, rules.internal_speedup);
  const double for_flit = cycles_of(rules.switch_allocation + rules.traversal - 1, rules.internal_speedup);
  const double for_credit = cycles_of(rules.switch_allocation - 1, rules.internal_speedup);
  std::vector<LoneTimes> all(graph.orbits.size());
  for (const auto& turn : graph.turns)
    if (turn.from == outside) all[turn.to].is_injection = true;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto& orbit = graph.orbits[i];
    LoneTimes& times = all[i];
    times.is_ejection = orbit.endings.total() > 0;
    times.period = routers.clock.period(orbit.channel);
    times.pace = std::max(
        times.period, times.is_injection ? 1 : static_cast<double>(rules.switch_allocation) / rules.internal_speedup);
    times.stall = times.is_ejection ? 0 : for_header - for_flit;
    const double latency = routers.clock.latency(orbit.channel);
    const double link = std::ceil(times.period - 1e-9) + latency;
    times.header = link + (times.is_injection ? 0 : for_header);
    times.credit_loop = link + 1 + latency + (times.is_ejection ? 0 : for_credit) +
                        (times.is_injection ? 0 : for_flit + static_cast<double>(rules.credit_delay));
  }
  return all;
}

MessageLatency textbook_lone_packets(const FlowGraph& graph, const Routers& routers) {
  std::vector<Seconds> hops;
  for (const LoneTimes& times : lone_times(graph, routers)) hops.push_back(times.header * routers.clock.cycle());
  MessageLatency latency = graph.transfer(hops);
  graph.add_transfer(latency, graph.births, static_cast<double>(routers.flits - 1) * routers.clock.cycle());
  return latency;
}

// The tail is as late as the worst link on the route makes it, less what it gains in each router after that link, where
// the header stalls and it does not.
MessageLatency lone_packets(const FlowGraph& graph, const Routers& routers) {
  const std::vector<LoneTimes> times = lone_times(graph, routers);
  const auto following = static_cast<double>(routers.flits - 1);
  const auto buffer = static_cast<double>(routers.buffer_flits);
  const auto own_lag = [&](const LoneTimes& link) {
    // A credit comes back only once the header has left the next router, so its stall there is no gain.
    const double by_credits = std::floor(following / buffer) * (link.credit_loop - buffer * link.pace);
    return following * (link.pace - 1) + (following >= buffer ? std::max(0.0, by_credits + link.stall) : 0);
  };

  std::vector<Lags> lags(times.size());
  for (std::size_t hop = 0; hop < graph.most_hops; ++hop) {
    std::vector<Lags> next(times.size());
    for (const auto& turn : graph.turns) {
      const double own = own_lag(times[turn.to]);
      const Ratio share = turn.fan_in * graph.share_of_input(turn);
      if (turn.from == outside) next[turn.to][own] += share;
      if (turn.from == outside) continue;
      for (const auto& [lag, part] : lags[turn.from])
        next[turn.to][std::max(own, lag - times[turn.from].stall)] += share * part;
    }
    std::ranges::for_each(next, normalise);
    if (std::exchange(lags, next) == next) break;
  }

  MessageLatency latency = textbook_lone_packets(graph, routers);
  for (std::size_t i = 0; i < lags.size(); ++i)
    for (const auto& [lag, share] : lags[i])
      graph.add_transfer(latency, graph.orbits[i].endings * graph.orbits[i].count, share * lag * routers.clock.cycle());
  return latency;
}

}  // namespace weft
