#include "analytic/messages/flow_graph.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "platforms/channel_table.hpp"

namespace weft {
namespace {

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

FlowGraph::FlowGraph(const Fabric& fabric, const Lanes& lanes)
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
  for (const Lanes::Turn& turn : lanes.turns) {
    const auto [from, to, flow, count, link_flow] = turn;
    if (from == outside) births += flow * count;
    if (to != outside) {
      const auto [place, is_new] = places.try_emplace({bundle_of(from), bundle_of(to), colour_of(turn)}, turns.size());
      if (is_new) turns.push_back({bundle_of(from), bundle_of(to), flow, link_flow});
      turns[place->second].count += count;
    } else if (from != outside) {
      bundles[bundle_of(from)].endings = flow;
    }
  }
  for (Turn& turn : turns) {
    turn.fan_in = turn.count / bundles[turn.to].count;
    if (turn.from != outside) turn.fan_out = turn.count / bundles[turn.from].count;
    bundles[turn.to].flow += turn.flow * turn.fan_in;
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

Prediction FlowGraph::prediction(PerSecond rate, const Solution& solution, MessageLatency lone,
                                 const StoreName& store) const {
  MessageLatency latency = lone;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    LatencyTerms terms;
    Seconds& on_the_way =
        turns[i].from != outside && bundles[turns[i].from].channel.into_gateway ? terms.store_wait : terms.blocking;
    (turns[i].from == outside ? terms.source_wait : on_the_way) = solution.waits[i];
    add_weighted(latency, turns[i].flow * turns[i].count, births, terms);
  }
  if (solution.saturated) latency.internal = latency.external = LatencyTerms::saturated();
  Prediction result = latency.prediction(store);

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
    std::ranges::copy(table.details(), std::back_inserter(result.details));
    result.details.push_back(bottleneck);
  }
  return result;
}

}  // namespace weft
