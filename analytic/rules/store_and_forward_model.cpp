// docs/theory/network-models.md has the derivation.

#include "analytic/rules/store_and_forward_model.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analytic/representable.hpp"
#include "analytic/rules/rule_models.hpp"
#include "analytic/theory/queueing.hpp"

namespace weft {
namespace {

constexpr int most_rounds = 10'000;
constexpr Ratio settled = 1e-8;

/// For each orbit, the square of the service time of the one queue that would space its messages as the channels
/// up to it have, counting no gap as wider than `limit`. `own` is this for the orbit's own time as the limit, on
/// arrival.
std::vector<double> squared_spacings(const FlowGraph& graph, const std::vector<Seconds>& times, Seconds limit,
                                     const std::vector<double>& own) {
  std::vector<double> leaving(times.size());
  for (std::size_t hop = 0; hop < graph.most_hops; ++hop) {
    std::vector<double> arriving(times.size());
    for (const auto& turn : graph.turns)
      if (turn.from != outside)
        arriving[turn.to] += turn.fan_in * std::pow(graph.share_of_input(turn), 2) * leaving[turn.from];
    for (std::size_t i = 0; i < times.size(); ++i)
      leaving[i] = times[i] >= limit ? limit * limit : times[i] * times[i] + std::max(0.0, arriving[i] - own[i]);
  }
  return leaving;
}

/// The same for each turn, not squared, up to the time of the channel that it enters.
std::vector<Seconds> spacings_of(const FlowGraph& graph, const std::vector<Seconds>& times) {
  std::vector<Seconds> spacings(graph.turns.size());
  std::vector<double> own(times.size());
  for (const Seconds limit : std::set<Seconds>(times.begin(), times.end())) {
    const std::vector<double> leaving = squared_spacings(graph, times, limit, own);
    for (std::size_t i = 0; i < spacings.size(); ++i) {
      const auto& turn = graph.turns[i];
      if (turn.from == outside || times[turn.to] != limit) continue;
      spacings[i] = std::sqrt(leaving[turn.from]);
      own[turn.to] += turn.fan_in * std::pow(graph.share_of_input(turn), 2) * leaving[turn.from];
    }
  }
  return spacings;
}

/// The M/D/1 wait of a turn's own messages. They have queued among all those of the channel before, so as far as the
/// two channels' arrivals vary together, they are smoothed as by a queue with that channel's load.
Seconds wait_done_before(const FlowGraph& graph, const FlowGraph::TurnOrbit& turn, const std::vector<Ratio>& loads,
                         PerSecond rate, Seconds spacing) {
  const Ratio own = rate * turn.flow.total() * spacing;
  if (own == 0) return 0;
  const Ratio of_input = turn.flow.total() / graph.orbits[turn.from].flow.total();
  const Ratio together = of_input * graph.share_of_input(turn);
  return own * spacing / 2 /
         (1 - std::lerp(own, std::clamp(own / of_input, own, std::max(own, loads[turn.to])), together));
}

FlowGraph::Solution solve(const FlowGraph& graph, const std::vector<Seconds>& times,
                          const std::vector<Seconds>& spacings, PerSecond rate) {
  FlowGraph::Solution solution{std::vector<Seconds>(graph.turns.size()), times};
  std::vector<Seconds> mean_waits;
  for (std::size_t i = 0; i < times.size(); ++i)
    mean_waits.push_back(md1_wait(rate * graph.orbits[i].flow.total(), times[i]));
  solution.saturated = std::ranges::find(mean_waits, infinity) != mean_waits.end();
  if (solution.saturated) return solution;
  for (std::size_t i = 0; i < times.size(); ++i)
    solution.loads.push_back(rate * graph.orbits[i].flow.total() * times[i]);

  // What an input is spared goes by its own traffic, which it cannot run into.
  const auto spared = [&](std::size_t turn) {
    return graph.turns[turn].flow.total() * spacings[turn] * spacings[turn];
  };
  std::vector<double> mean_spared(times.size());
  for (std::size_t i = 0; i < graph.turns.size(); ++i) {
    const auto& turn = graph.turns[i];
    const Ratio share = turn.fan_in * graph.share_of_input(turn);
    mean_waits[turn.to] -= share * wait_done_before(graph, turn, solution.loads, rate, spacings[i]);
    mean_spared[turn.to] += share * spared(i);
  }
  for (std::size_t i = 0; i < graph.turns.size(); ++i) {
    const ChannelId to = graph.turns[i].to;
    const Seconds backlog = rate * graph.orbits[to].flow.total() * times[to] * (times[to] / 2 + mean_waits[to]);
    const Seconds wait = spacings[i] > 0 ? std::lerp(backlog, mean_waits[to], spared(i) / mean_spared[to]) : backlog;
    solution.waits[i] = std::abs(wait) > 1e-9 * backlog ? wait : 0;
  }
  return solution;
}

/// By orbit: for how long a message keeps it waiting for room, as far as that holds up messages for other channels.
std::vector<Seconds> blocked_times(const FlowGraph& graph, const FlowGraph::Solution& solution, double buffer,
                                   PerSecond rate) {
  const std::size_t count = graph.orbits.size();
  std::vector<double> places(count);
  for (const auto& turn : graph.turns) places[turn.to] += turn.fan_in * (graph.leaves_store(turn) ? infinity : buffer);
  std::vector<Ratio> waiting(count);
  std::vector<Seconds> waits(count);
  std::vector<Ratio> same_way(count);
  for (std::size_t i = 0; i < graph.turns.size(); ++i) {
    const auto& turn = graph.turns[i];
    if (graph.leaves_store(turn)) continue;
    const Ratio share = turn.flow.total() / graph.orbits[turn.from].flow.total();
    same_way[turn.from] += turn.fan_out * share * share;
    if (solution.waits[i] <= 0) continue;
    // No more can be ahead than the buffers hold.
    const Seconds next = solution.holding[turn.to];
    const Ratio load = rate * graph.orbits[turn.to].flow.total() * next;
    const Seconds if_waiting =
        std::min(solution.waits[i] + next / 2, next / 2 * geometric_sum(load, places[turn.to] - 1));
    const Ratio chance = turn.fan_out * share * solution.waits[i] / (solution.waits[i] + next / 2);
    waiting[turn.from] += chance;
    waits[turn.from] += chance * if_waiting;
  }
  std::vector<Seconds> blocked(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (waits[i] == 0) continue;
    // Each of the last messages has waited for one holding time longer than the one after it.
    const Seconds if_waiting = waits[i] / waiting[i];
    const Ratio all_wait =
        std::pow(waiting[i] * std::exp(-(buffer - 1) / 2 * solution.holding[i] / if_waiting), buffer);
    blocked[i] = (1 - same_way[i]) * all_wait * if_waiting / buffer;
  }
  return blocked;
}

/// By Little's law, whether some buffer would have to hold more waiting messages on average than it has places.
bool overfills_buffer(const FlowGraph& graph, const FlowGraph::Solution& solution, double buffer, PerSecond rate) {
  std::vector<double> waiting(graph.orbits.size());
  for (std::size_t i = 0; i < graph.turns.size(); ++i)
    if (const auto& turn = graph.turns[i]; !graph.leaves_store(turn))
      waiting[turn.from] += turn.fan_out * rate * turn.flow.total() * solution.waits[i];
  return std::ranges::max(waiting) > buffer;
}

/// Blocking makes holding times longer, and they make it likelier. Both only grow from round to round.
FlowGraph::Solution solve_with_buffers(const FlowGraph& graph, const std::vector<Seconds>& times,
                                       const std::vector<Seconds>& spacings, double buffer, PerSecond rate) {
  FlowGraph::Solution solution = solve(graph, times, spacings, rate);
  for (int round = 0; round < most_rounds && !solution.saturated; ++round) {
    std::vector<Seconds> holding = blocked_times(graph, solution, buffer, rate);
    bool has_settled = true;
    for (std::size_t i = 0; i < holding.size(); ++i) {
      holding[i] = std::max(times[i] + holding[i], solution.holding[i]);
      has_settled = has_settled && holding[i] <= solution.holding[i] * (1 + settled);
    }
    if (has_settled) break;
    std::vector<Seconds> stretched = spacings;
    for (std::size_t i = 0; i < stretched.size(); ++i)
      if (const auto& turn = graph.turns[i]; turn.from != outside)
        stretched[i] = std::min(spacings[i] + holding[turn.from] - times[turn.from], holding[turn.to]);
    solution = solve(graph, holding, stretched, rate);
  }
  solution.saturated = solution.saturated || overfills_buffer(graph, solution, buffer, rate);
  return solution;
}

}  // namespace

Curve store_and_forward_model(FlowGraph graph, Bytes message_size, std::optional<std::size_t> buffer,
                              const StoreName& store) {
  std::vector<Seconds> times;
  std::vector<Seconds> hops;
  for (const auto& orbit : graph.orbits) {
    times.push_back(orbit.occupancy(message_size));
    hops.push_back(orbit.channel.passage(message_size));
  }
  const MessageLatency lone = graph.transfer(hops);
  graph.time_routes(hops);
  const Seconds unit = time_unit_for(times);
  for (Seconds& time : times) time /= unit;
  const std::vector<Seconds> spacings = spacings_of(graph, times);
  return [=, graph = std::move(graph)](PerSecond rate) {
    if (!buffer)
      return graph.prediction(rate, solve(graph, times, spacings, rate * unit).in_seconds(unit), lone, store);
    const auto with_buffers = [&](PerSecond at) {
      return solve_with_buffers(graph, times, spacings, static_cast<double>(*buffer), at * unit).in_seconds(unit);
    };
    return graph.under_blocking(rate, with_buffers, lone, store);
  };
}

namespace network {
namespace {

const Registration<RuleModels> models({
    .name = "store-and-forward",
    .takes_one_size = true,
    .refined =
        [](const Parameters& parameters, const Fabric& /*fabric*/, FlowGraph graph) {
          return store_and_forward_model(std::move(graph), parameters.flit_size(), {}, {});
        },
});

}  // namespace
}  // namespace network
}  // namespace weft
