#include "analytic/messages/flow_graph.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "analytic/messages/bursts.hpp"
#include "analytic/messages/percentiles.hpp"
#include "analytic/messages/slow_spells.hpp"
#include "platforms/channel_table.hpp"

namespace weft {
namespace {

constexpr Ratio trusted_share = 0.8;

/// Sums of `mixed` colours stand for multisets.
using Colour = std::uint64_t;

/// Equal for numbers that differ only by rounding, with rare exceptions that cost a bundle more.
std::uint64_t rounded(double number) { return (std::bit_cast<std::uint64_t>(number) + (1U << 17U)) >> 18U; }

Colour colour_of(const Lanes::Turn& turn) {
  return mixed(mixed(rounded(turn.flow.internal), rounded(turn.flow.external)), rounded(turn.link_flow));
}

/// Renames the colours 0, 1, … in their order of appearance, and returns how many there are.
std::size_t renumber(std::vector<Colour>& colours) {
  std::unordered_map<Colour, Colour> numbers;
  for (Colour& colour : colours) colour = numbers.try_emplace(colour, numbers.size()).first->second;
  return numbers.size();
}

/// Colour refinement: channels keep one colour while their own times, and their neighbours and flows, are the same.
std::vector<Colour> bundle_numbers(const Fabric& fabric, const Lanes& lanes) {
  std::vector<Colour> colours;
  colours.reserve(lanes.lanes.size());
  for (const Lanes::Lane& lane : lanes.lanes) {
    const Channel& channel = fabric.channels[lane.channel];
    Colour colour = (channel.into_store ? 1U : 0U) + (channel.into_gateway ? 2U : 0U) +
                    (channel.is_fat_pipe ? 4U : 0U) + 8U * lane.vc_class;
    for (const double number : {channel.bandwidth, channel.overhead, channel.delay, channel.beside, lane.link_flow})
      colour = mixed(colour, rounded(number));
    colours.push_back(colour);
  }
  for (std::size_t before = 0, count = renumber(colours); count > before;
       before = std::exchange(count, renumber(colours))) {
    const std::vector<Colour> old = colours;
    const auto neighbour = [&](ChannelId channel) { return channel == outside ? outside : old[channel]; };
    for (const Lanes::Turn& turn : lanes.turns) {
      const Colour own = mixed(colour_of(turn), rounded(turn.count));
      if (turn.from != outside) colours[turn.from] += mixed(own, 2 * neighbour(turn.to));
      if (turn.to != outside) colours[turn.to] += mixed(own, 2 * neighbour(turn.from) + 1);
    }
  }
  return colours;
}

void add_weighted(MessageLatency& latency, Flow flow, Flow births, const LatencyTerms& terms) {
  if (births.internal > 0) latency.internal.add(flow.internal / births.internal, terms);
  if (births.external > 0) latency.external.add(flow.external / births.external, terms);
}

}  // namespace

FlowGraph::FlowGraph(const Fabric& fabric, const Lanes& lanes, const Traffic* traffic)
    : groups(fabric.groups), most_hops(fabric.routing->most_hops()) {
  const auto numbers = bundle_numbers(fabric, lanes);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto [id, vc_class, count, link_flow] = lanes.lanes[i];
    if (numbers[i] == bundles.size()) bundles.push_back({fabric.channels[id], fabric.label(id), vc_class, link_flow});
    bundles[numbers[i]].count += count;
    bundles[numbers[i]].count_by_group[fabric.channels[id].group] += count;
  }
  const auto bundle_of = [&](ChannelId id) { return id == outside ? outside : static_cast<ChannelId>(numbers[id]); };
  std::map<std::tuple<ChannelId, ChannelId, Colour>, std::size_t> places;
  std::vector<std::uint32_t> turn_numbers;
  for (const Lanes::Turn& turn : lanes.turns) {
    const auto [from, to, flow, count, link_flow] = turn;
    turn_numbers.emplace_back();
    if (from == outside) births += flow * count;
    if (to != outside) {
      const auto [place, is_new] = places.try_emplace({bundle_of(from), bundle_of(to), colour_of(turn)}, turns.size());
      if (is_new) turns.push_back({bundle_of(from), bundle_of(to), flow, link_flow});
      turns[place->second].count += count;
      turn_numbers.back() = static_cast<std::uint32_t>(place->second);
    } else if (from != outside) {
      bundles[bundle_of(from)].endings = flow;
    }
  }
  for (Turn& turn : turns) {
    turn.fan_in = turn.count / bundles[turn.to].count;
    if (turn.from != outside) turn.fan_out = turn.count / bundles[turn.from].count;
    bundles[turn.to].flow += turn.flow * turn.fan_in;
  }
  if (traffic == nullptr) return;
  sample = {fabric, *traffic, lanes, turn_numbers};
  bursts = traffic->bursts;
}

void FlowGraph::time_routes(const std::vector<Seconds>& hops, const std::vector<Seconds>& bodies) {
  for (RouteSample::Kind& route : sample.kinds) {
    Seconds longest = bodies.empty() || route.turns.empty() ? 0 : -infinity;
    route.lone = time_off_channels;
    for (const std::uint32_t turn : route.turns) {
      route.lone += hops[turns[turn].to];
      if (!bodies.empty()) longest = std::max(longest, bodies[turns[turn].to]);
    }
    route.lone += longest;
  }
}

std::vector<Ratio> FlowGraph::shares_that_passed(const std::function<bool(std::size_t)>& marked) const {
  std::vector<Ratio> shares(bundles.size());
  for (std::size_t hop = 0; hop < most_hops; ++hop) {
    std::vector<Ratio> next(bundles.size());
    for (const Turn& turn : turns)
      if (turn.from != outside) next[turn.to] += turn.fan_in * share_of_input(turn) * shares[turn.from];
    for (std::size_t i = 0; i < next.size(); ++i)
      if (marked(i)) next[i] = 1;
    if (std::exchange(shares, next) == next) break;
  }
  return shares;
}

FlowGraph::Solution FlowGraph::Solution::in_seconds(Seconds unit) const {
  Solution result = *this;
  for (Seconds& wait : result.waits) wait *= unit;
  for (Seconds& time : result.holding) time *= unit;
  for (Moments& time : result.residuals) time = {time.mean * unit, time.square * unit * unit};
  return result;
}

void FlowGraph::add_transfer(MessageLatency& latency, Flow flow, Seconds time) const {
  add_weighted(latency, flow, births, {.transfer = time});
}

MessageLatency FlowGraph::transfer(const std::vector<Seconds>& times) const {
  MessageLatency latency{.internal_share = births.internal / births.total()};
  add_transfer(latency, births, time_off_channels);
  for (std::size_t i = 0; i < bundles.size(); ++i) add_transfer(latency, bundles[i].flow * bundles[i].count, times[i]);
  return latency;
}

Prediction FlowGraph::mean_latency(const Solution& solution, MessageLatency lone, const StoreName& store) const {
  MessageLatency latency = lone;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    LatencyTerms terms;
    Seconds& on_the_way =
        turns[i].from != outside && bundles[turns[i].from].channel.into_gateway ? terms.store_wait : terms.blocking;
    (turns[i].from == outside ? terms.source_wait : on_the_way) = solution.waits[i];
    add_weighted(latency, turns[i].flow * turns[i].count, births, terms);
  }
  if (solution.saturated) latency.internal = latency.external = LatencyTerms::saturated();
  return latency.prediction(store);
}

void FlowGraph::add_bursts_and_percentiles(Prediction& prediction, PerSecond rate, Solution solution,
                                           const MessageLatency& lone, const StoreName& store) const {
  for (std::size_t i = solution.residuals.size(); i < bundles.size(); ++i)
    solution.residuals.push_back({solution.holding[i] / 2, solution.holding[i] * solution.holding[i] / 3});
  const std::vector<Moments> burst_waits = waits_for_bursts(*this, solution, rate);
  // The distribution takes the squares of times.
  if (const Seconds mean = prediction.metrics.at("latency"); !sample.kinds.empty() && mean > 1e-100 && mean < 1e100) {
    const LatencyDistribution latency(*this, solution, burst_waits);
    prediction.metrics.insert({{"latency_p50", latency.percentile(0.5)}, {"latency_p99", latency.percentile(0.99)}});
  }
  if (bursts)
    prediction.add_note("latency_p99", "the waits of one burst are taken as exponential, so its tail is rough");
  for (std::size_t i = 0; i < turns.size(); ++i) solution.waits[i] += burst_waits[i].mean;
  const Prediction means = mean_latency(solution, lone, store);
  for (const auto& [metric, value] : means.metrics) prediction.metrics[metric] = value;
  std::ranges::copy(means.details, prediction.details.begin());
}

Prediction FlowGraph::prediction(PerSecond rate, const Solution& solution, MessageLatency lone,
                                 const StoreName& store) const {
  Prediction result = mean_latency(solution, lone, store);
  if (!solution.note.empty()) result.add_note("latency", solution.note);
  if (solution.saturated && !sample.kinds.empty())
    result.metrics.insert({{"latency_p50", infinity}, {"latency_p99", infinity}});
  if (sample.sender_flow > 0 && std::isfinite(result.metrics.at("latency")))
    result.finish = [=, this](Prediction& rough) { add_bursts_and_percentiles(rough, rate, solution, lone, store); };

  ChannelTable table(groups);
  Detail bottleneck{tables::bottleneck, "", "utilisation", Unit::ratio, -1};
  for (std::size_t i = 0; i < bundles.size(); ++i) {
    const PerSecond messages = rate * bundles[i].flow.total();
    const Ratio utilisation = messages * solution.holding[i];
    for (const auto& [group, count] : bundles[i].count_by_group) table.add(group, count, utilisation, messages);
    if (utilisation > bottleneck.value) {
      bottleneck.item = bundles[i].label;
      bottleneck.value = utilisation;
    }
  }
  result.metrics["max_utilisation"] = solution.saturated ? infinity : bottleneck.value;
  if (!solution.saturated) {
    const auto fullest = std::ranges::max_element(solution.loads);
    if (fullest != solution.loads.end() && *fullest > bottleneck.value / busy_link && *fullest > busy_link)
      bottleneck.item = buffers_behind(bundles[static_cast<std::size_t>(fullest - solution.loads.begin())].label);
    std::ranges::copy(table.details(), std::back_inserter(result.details));
    result.details.push_back(bottleneck);
  }
  return result;
}

Prediction FlowGraph::under_blocking(PerSecond rate, const Solver& solve, const MessageLatency& lone,
                                     const StoreName& store) const {
  const std::optional<Solution> solution = solve(rate);
  if (!solution) return {.refusal = "its iteration does not settle"};
  Prediction result = prediction(rate, *solution, lone, store);
  if (!result.finish) return result;
  result.finish = [=, this](Prediction& rough) {
    constexpr Ratio share = 0.99;
    Solution whole = *solution;
    if (const auto lighter = solve(share * rate); lighter && !lighter->saturated)
      std::ranges::transform(whole.waits, waits_for_slow_spells(*this, *solution, *lighter, share, rate),
                             whole.waits.begin(), std::plus{});
    add_bursts_and_percentiles(rough, rate, whole, lone, store);
    if (const auto heavier = solve(rate / trusted_share); !heavier || heavier->saturated)
      rough.add_note("latency", "past 80% of its limit, a small error in that limit makes a large one in the latency");
  };
  return result;
}

}  // namespace weft
