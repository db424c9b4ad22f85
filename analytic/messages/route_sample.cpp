#include "analytic/messages/route_sample.hpp"

#include <algorithm>

#include "workloads/sources.hpp"

namespace weft {
namespace {

constexpr std::size_t pairs = 4096;

/// A routing that looks at the load does what it would in an empty fabric.
Ways route_of(const Routing& routing, NodeId from, NodeId to, std::uint64_t draw) {
  Ways route;
  // A fixed routing would work out the whole route again at each hop.
  if (dynamic_cast<const FixedRouting*>(&routing) != nullptr) {
    Route channels;
    routing.extend(channels, from, to);
    route.reserve(channels.size());
    for (const ChannelId channel : channels) route.push_back({channel});
    return route;
  }
  Header header = routing.header_for(from, to, draw);
  if (routing.choice() == Routing::Choice::by_detour) header.detour = no_detour;
  for (Ways ways = routing.ways_on(header); !ways.empty(); ways = routing.ways_on(header)) {
    if (!ways.front().is_escape) std::erase_if(ways, [](Way way) { return way.is_escape; });
    route.push_back(ways[header.pick(ways.size())]);
    header = header.after(route.back());
  }
  return route;
}

}  // namespace

RouteSample::RouteSample(const Fabric& fabric, const Traffic& traffic, const Lanes& lanes,
                         const std::vector<std::uint32_t>& turn_numbers) {
  Traffic steady = traffic;
  steady.bursts.reset();
  Sources sources(std::move(steady), 1, 1, 1);
  std::vector<Ways> routes;
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const Message message = sources.next_message();
    for (const NodeId to : {message.to, sources.destination_of(message.from)})
      routes.push_back(route_of(*fabric.routing, message.from, to, mixed(routes.size(), 0)));
    sender_flow += sources.weight_of(message.from) / pairs;
  }

  std::unordered_map<std::uint64_t, std::uint32_t> numbers;
  for (std::size_t i = 0; i < lanes.turns.size(); ++i)
    if (const Turn& turn = lanes.turns[i]; turn.to != outside)
      numbers.emplace(std::uint64_t{turn.from} << 32U | turn.to, turn_numbers[i]);

  std::map<std::vector<std::uint32_t>, Ratio> shares;
  std::vector<std::uint32_t> turns;
  for (std::size_t i = 0; i < routes.size(); ++i) {
    const Ways& partner = routes[i ^ 1U];
    turns.clear();
    ChannelId last = outside;
    ChannelId before = no_channel;
    for (const Way way : routes[i]) {
      const ChannelId from = std::exchange(before, way.channel);
      const ChannelId lane = lanes.lane_of(way);
      if (lane == outside) continue;
      const auto turn = numbers.find(std::uint64_t{std::exchange(last, lane)} << 32U | lane);
      if (turn == numbers.end()) continue;
      turns.push_back(turn->second);
      Repeats& seen = repeats[turn->second];
      ++seen.messages;
      const auto shared = std::ranges::find(partner, way.channel, &Way::channel);
      if (shared == partner.end()) continue;
      ++seen.repeats;
      if (shared != partner.begin() && std::prev(shared)->channel != from) ++seen.by_other_turns;
    }
    shares[turns] += 1 / static_cast<double>(routes.size());
  }
  for (const auto& [kind, share] : shares) kinds.push_back({kind, share});
}

}  // namespace weft
