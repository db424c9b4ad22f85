#include <cstdint>
#include <numeric>
#include <set>
#include <tuple>

#include <boost/pending/disjoint_sets.hpp>

#include "platforms/routings/route_table.hpp"
#include "platforms/wiring.hpp"

namespace weft {
namespace {

/// Numbers the places at which a channel can start or end: first the hosts, and then two for each channel.
class Places {
 public:
  Places(const RouteTable& table, std::size_t channels)
      : hosts_(static_cast<SwitchId>(table.nodes)), sets_(hosts_ + 2 * channels), switches_(hosts_ + 2 * channels) {
    for (const auto& [channel, next] : table.steps)
      if (next != 0) sets_.union_set(end_of(channel), start_of(table.steps[next].channel));
  }

  [[nodiscard]] SwitchId start_of(ChannelId channel) const { return hosts_ + 2 * channel; }
  [[nodiscard]] SwitchId end_of(ChannelId channel) const { return start_of(channel) + 1; }

  SwitchId switch_at(SwitchId place) {
    if (place < hosts_) return place;
    SwitchId& number = switches_[sets_.find_set(place)];
    if (number == 0) number = count_++;
    return number;
  }

  [[nodiscard]] SwitchId switches() const { return count_; }

 private:
  SwitchId hosts_;
  SwitchId count_ = hosts_;
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<SwitchId> switches_;  ///< By the place that stands for a set, or 0.
};

}  // namespace

std::shared_ptr<const Wiring> wiring_of(const RouteTable& table, std::size_t channels) {
  Places places(table, channels);
  std::set<std::tuple<ChannelId, SwitchId, SwitchId>> crossings;
  // Most crossings repeat the last one of their channel, and that is quicker to see than a search.
  std::vector<std::pair<SwitchId, SwitchId>> last(channels, {no_channel, no_channel});
  const auto cross = [&](SwitchId start, RouteTable::Step step, NodeId destination) {
    const std::pair ends{start, step.next == 0 ? destination : places.end_of(step.channel)};
    if (std::exchange(last[step.channel], ends) != ends) crossings.emplace(step.channel, ends.first, ends.second);
  };
  std::vector<bool> seen(table.steps.size());
  for (NodeId to = 0; to < table.nodes; ++to) {
    for (NodeId from = 0; from < table.nodes; ++from) {
      const std::uint32_t first = table.first_steps[to * table.nodes + from];
      if (first == 0) continue;
      cross(from, table.steps[first], to);
      for (std::uint32_t step = table.steps[first].next; step != 0 && !seen[step]; step = table.steps[step].next) {
        seen[step] = true;
        cross(places.start_of(table.steps[step].channel), table.steps[step], to);
      }
    }
  }

  std::vector<Wiring::Connection> connections;
  for (const auto& [channel, start, end] : crossings)
    connections.push_back({places.switch_at(start), places.switch_at(end), channel});
  std::vector<SwitchId> homes(table.nodes);
  std::iota(homes.begin(), homes.end(), 0);
  return std::make_shared<Wiring>(places.switches(), std::move(homes), std::move(connections));
}

}  // namespace weft
