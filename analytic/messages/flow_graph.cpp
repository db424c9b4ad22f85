#include "analytic/messages/flow_graph.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace weft {
namespace {

/// Sums of `mixed` colours stand for multisets.
using Colour = std::uint64_t;

/// Equal for numbers that differ only by rounding, with rare exceptions that cost an orbit more.
std::uint64_t rounded(double number) { return (std::bit_cast<std::uint64_t>(number) + (1U << 17U)) >> 18U; }

Colour colour_of(const Turn& turn) {
  return mixed(mixed(rounded(turn.flow.internal), rounded(turn.flow.external)), rounded(turn.link_flow));
}

/// Renames the colours 0, 1, … in their order of appearance, and returns how many there are.
std::size_t renumber(std::vector<Colour>& colours) {
  std::unordered_map<Colour, Colour> numbers;
  for (Colour& colour : colours) colour = numbers.try_emplace(colour, numbers.size()).first->second;
  return numbers.size();
}

/// Colour refinement: channels keep one colour while their own times, and their neighbours and flows, are the same.
std::vector<Colour> orbit_numbers(const Fabric& fabric, const Lanes& lanes) {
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
    for (const Turn& turn : lanes.turns) {
      const Colour own = mixed(colour_of(turn), rounded(turn.count));
      if (turn.from != outside) colours[turn.from] += mixed(own, 2 * neighbour(turn.to));
      if (turn.to != outside) colours[turn.to] += mixed(own, 2 * neighbour(turn.from) + 1);
    }
  }
  return colours;
}

}  // namespace

FlowGraph::FlowGraph(const Fabric& fabric, const Lanes& lanes, const Traffic* traffic)
    : groups(fabric.groups), most_hops(fabric.routing->most_hops()) {
  const auto numbers = orbit_numbers(fabric, lanes);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto [id, vc_class, count, link_flow] = lanes.lanes[i];
    if (numbers[i] == orbits.size()) orbits.push_back({fabric.channels[id], fabric.label(id), vc_class, link_flow});
    orbits[numbers[i]].count += count;
    orbits[numbers[i]].count_by_group[fabric.channels[id].group] += count;
  }
  const auto orbit_of = [&](ChannelId id) { return id == outside ? outside : static_cast<ChannelId>(numbers[id]); };
  std::map<std::tuple<ChannelId, ChannelId, Colour>, std::size_t> places;
  std::vector<std::uint32_t> turn_numbers;
  for (const Turn& turn : lanes.turns) {
    const auto [from, to, flow, count, link_flow] = turn;
    turn_numbers.emplace_back();
    if (from == outside) births += flow * count;
    if (to != outside) {
      const auto [place, is_new] = places.try_emplace({orbit_of(from), orbit_of(to), colour_of(turn)}, turns.size());
      if (is_new) turns.push_back({{orbit_of(from), orbit_of(to), flow, 0, link_flow}});
      turns[place->second].count += count;
      turn_numbers.back() = static_cast<std::uint32_t>(place->second);
    } else if (from != outside) {
      orbits[orbit_of(from)].endings = flow;
    }
  }
  for (TurnOrbit& turn : turns) {
    turn.fan_in = turn.count / orbits[turn.to].count;
    if (turn.from != outside) turn.fan_out = turn.count / orbits[turn.from].count;
    orbits[turn.to].flow += turn.flow * turn.fan_in;
  }
  if (traffic == nullptr) return;
  sample = {fabric, *traffic, lanes, turn_numbers};
  bursts = traffic->bursts;
  find_same_senders();
}

void FlowGraph::find_same_senders() {
  std::vector<RouteSample::Repeats> seen(orbits.size());
  for (const auto& [turn, repeats] : sample.repeats) {
    seen[turns[turn].to].messages += repeats.messages;
    seen[turns[turn].to].by_other_turns += repeats.by_other_turns;
  }
  std::vector<double> other_flows(orbits.size());
  for (const TurnOrbit& turn : turns)
    if (turn.flow.total() > 0) other_flows[turn.to] += turn.fan_in * turn.flow.total() * (1 - share_of_input(turn));
  for (std::size_t i = 0; i < orbits.size(); ++i)
    if (seen[i].by_other_turns > 0 && other_flows[i] > 0)
      orbits[i].same_sender =
          std::min(1.0, seen[i].by_other_turns / seen[i].messages * sample.sender_flow / other_flows[i]);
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

std::vector<Ratio> FlowGraph::shares_that_passed(const std::function<bool(std::size_t)>& marked, Since since) const {
  std::vector<Ratio> shares(orbits.size());
  for (std::size_t hop = 0; hop < most_hops; ++hop) {
    std::vector<Ratio> next(orbits.size());
    for (const TurnOrbit& turn : turns)
      if (since == Since::birth ? turn.from != outside : !leaves_store(turn))
        next[turn.to] += turn.fan_in * share_of_input(turn) * shares[turn.from];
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

}  // namespace weft
