#include "analytic/messages/flow_graph.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "platforms/channel_table.hpp"

namespace weft {
namespace {

using Colour = std::uint64_t;

/// SplitMix64's finaliser. Sums of its values stand for multisets.
Colour mixed(Colour colour, std::uint64_t with) {
  Colour x = colour * 0x9E3779B97F4A7C15U + with;
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9U;
  x = (x ^ x >> 27U) * 0x94D049BB133111EBU;
  return x ^ x >> 31U;
}

/// Equal for numbers that differ only by rounding, with rare exceptions that cost a bundle more.
std::uint64_t rounded(double number) { return (std::bit_cast<std::uint64_t>(number) + (1U << 17U)) >> 18U; }

Colour colour_of(const Flow& flow) { return mixed(rounded(flow.internal), rounded(flow.external)); }

/// Renames the colours 0, 1, … in their order of appearance, and returns how many there are.
std::size_t renumber(std::vector<Colour>& colours) {
  std::unordered_map<Colour, Colour> numbers;
  for (Colour& colour : colours) colour = numbers.try_emplace(colour, numbers.size()).first->second;
  return numbers.size();
}

/// Colour refinement: channels keep one colour while their own times, and their neighbours and flows, are the same.
std::vector<Colour> bundle_numbers(const Fabric& fabric, const std::vector<Turns::Turn>& turns) {
  std::vector<Colour> colours;
  colours.reserve(fabric.channels.size());
  for (const Channel& channel : fabric.channels)
    colours.push_back(
        mixed(mixed(mixed(rounded(channel.bandwidth), rounded(channel.overhead)), rounded(channel.delay)),
              (channel.into_store ? 1U : 0U) + (channel.into_gateway ? 2U : 0U) + (channel.is_fat_pipe ? 4U : 0U)));
  for (std::size_t id = 0; id < colours.size(); ++id)
    if (fabric.channels[id].is_limiter()) colours[id] = mixed(colours[id], rounded(fabric.channels[id].beside));
  for (std::size_t before = 0, count = renumber(colours); count > before;
       before = std::exchange(count, renumber(colours))) {
    const std::vector<Colour> old = colours;
    const auto neighbour = [&](ChannelId channel) { return channel == outside ? outside : old[channel]; };
    for (const auto& [from, to, flow] : turns) {
      if (from != outside) colours[from] += mixed(colour_of(flow), 2 * neighbour(to));
      if (to != outside) colours[to] += mixed(colour_of(flow), 2 * neighbour(from) + 1);
    }
  }
  return colours;
}

void add_weighted(MessageLatency& latency, Flow flow, Flow births, const LatencyTerms& terms) {
  if (births.internal > 0) latency.internal.add(flow.internal / births.internal, terms);
  if (births.external > 0) latency.external.add(flow.external / births.external, terms);
}

}  // namespace

FlowGraph::FlowGraph(const Fabric& fabric, const Turns& all_turns)
    : groups(fabric.groups), most_hops(fabric.routing->most_hops()) {
  const auto listed = all_turns.sorted();
  const auto numbers = bundle_numbers(fabric, listed);
  for (ChannelId id = 0; id < numbers.size(); ++id) {
    if (numbers[id] == bundles.size()) bundles.push_back({fabric.channels[id], fabric.label(id)});
    ++bundles[numbers[id]].count;
    ++bundles[numbers[id]].count_by_group[fabric.channels[id].group];
  }
  const auto bundle_of = [&](ChannelId id) { return id == outside ? outside : static_cast<ChannelId>(numbers[id]); };
  std::map<std::tuple<ChannelId, ChannelId, Colour>, std::size_t> places;
  for (const auto& [from, to, flow] : listed) {
    if (from == outside) births += flow;
    if (to != outside) {
      const auto [place, is_new] = places.try_emplace({bundle_of(from), bundle_of(to), colour_of(flow)}, turns.size());
      if (is_new) turns.push_back({bundle_of(from), bundle_of(to), flow});
      ++turns[place->second].count;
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
