#include "analytic/messages/lanes.hpp"

#include <map>

namespace weft {
namespace {

std::uint64_t key_of(std::uint32_t a, std::uint32_t b) { return std::uint64_t{a} << 32U | b; }

}  // namespace

Lanes::Lanes(const Turns& all_turns, std::size_t channels) {
  for (ChannelId channel = 0; channel < channels; ++channel) lanes.push_back({channel});
  turns = all_turns.sorted();
  for (const Turn& turn : turns)
    if (turn.to != outside) numbers_.emplace(key_of(turn.to, any_class), turn.to);
}

Lanes::Lanes(const Flows& flows, std::size_t channels, bool by_class)
    : by_class_(by_class), stand_ins_(flows.stand_ins) {
  const std::vector<double> link_flows = flows.by_channel(channels);
  std::unordered_map<ChannelId, double> alike;
  for (const ChannelId channel : flows.stand_ins) ++alike[channel];
  const auto lane_for = [&](Way way) {
    if (way.channel == no_channel) return outside;
    const VcClass vc_class = by_class ? way.vc_class : any_class;
    const auto [entry, is_new] = numbers_.try_emplace(key_of(way.channel, vc_class), lanes.size());
    if (is_new)
      lanes.push_back({way.channel, vc_class, alike.empty() ? 1 : alike[way.channel], link_flows[way.channel]});
    return entry->second;
  };

  struct Sum {
    double flow = 0;
    double count = 0;
  };
  std::unordered_map<std::uint64_t, Sum> between_channels;
  for (const Flows::Step& turn : flows.steps) {
    Sum& sum = between_channels[key_of(turn.from.channel, turn.to.channel)];
    sum = {sum.flow + turn.flow, std::max(sum.count, turn.count)};
  }
  for (const Flows::Step& turn : flows.steps) {
    Sum& both = between_channels[key_of(turn.from.channel, turn.to.channel)];
    const Sum own = by_class ? Sum{turn.flow, turn.count} : both;
    if (own.flow > 0)
      turns.push_back({lane_for(turn.from),
                       lane_for(turn.to),
                       {.internal = own.flow / own.count},
                       own.count,
                       both.flow / both.count});
    if (!by_class) both.flow = 0;  // The other classes have been taken with this one.
  }
}

ChannelId Lanes::lane_of(Way way) const {
  const ChannelId channel = stand_ins_.empty() ? way.channel : stand_ins_[way.channel];
  const auto found = numbers_.find(key_of(channel, by_class_ ? way.vc_class : any_class));
  return found == numbers_.end() ? outside : found->second;
}

std::optional<Flows> flows_of(const Fabric& fabric, const Traffic& traffic) {
  constexpr Effort effort{.without_symmetry = 1e7, .most = 3e8, .may_be_rough = true};
  if (fabric.topology) return count_flows(*fabric.routing, traffic.demand(), effort);
  std::map<std::pair<std::uint64_t, std::uint64_t>, Flows::Step> sums;
  Ways ways;
  for_each_flow(traffic, [&](NodeId from, NodeId to, Flow flow) {
    for (Header header{from, to}; header.hops == 0 || header.arrived_by.channel != no_channel;) {
      ways.clear();
      fabric.routing->add_ways(header, ways);
      const Way last = header.arrived_by;
      const Way next = ways.empty() ? Way{} : ways.front();
      sums.try_emplace({key_of(last.channel, last.vc_class), key_of(next.channel, next.vc_class)},
                       Flows::Step{last, next})
          .first->second.flow += flow.total();
      header = header.after(next);
    }
  });
  Flows flows;
  for (const auto& [key, turn] : sums) flows.steps.push_back(turn);
  return flows;
}

}  // namespace weft
