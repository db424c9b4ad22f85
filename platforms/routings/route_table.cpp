#include "platforms/routings/route_table.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

#include "core/errors.hpp"

namespace weft {
namespace {

constexpr std::size_t most_links_in_a_route = 10'000;

class Surveyor {
 public:
  explicit Surveyor(const PlatformContents& platform)
      : platform_(&platform), channel_of_link_(platform.links.size(), no_channel) {}

  Fabric survey(const std::vector<std::size_t>& hosts) {
    table_->nodes = hosts.size();
    table_->first_steps.reserve(hosts.size() * hosts.size());
    for (const std::size_t to : hosts) {
      fabric_.nodes.push_back(platform_->hosts[to].name);
      fabric_.zones.push_back(platform_->hosts[to].zone);
      known_steps_.clear();
      for (const std::size_t from : hosts)
        table_->first_steps.push_back(from == to ? 0 : enter(route_between(from, to)));
    }
    settle_limiters();
    fabric_.wiring = wiring_of(*table_, fabric_.channels.size());
    fabric_.routing = table_;
    return std::move(fabric_);
  }

 private:
  const Route& route_between(std::size_t from, std::size_t to) {
    const std::optional<Seconds> off_links = platform_->route(from, to, route_);
    if (!off_links || (route_.empty() && *off_links == 0)) {
      fabric_.lacks_routes = true;
      route_.clear();
      return route_;
    }
    if (route_.size() > most_links_in_a_route)
      refuse("the route from {} to {} passes the limit of {} links", platform_->hosts[from].name,
             platform_->hosts[to].name, most_links_in_a_route);
    note_limiters();
    for (ChannelId& hop : route_) {
      if (channel_of_link_[hop] == no_channel) channel_of_link_[hop] = add_channel(platform_->links[hop]);
      hop = channel_of_link_[hop];
    }
    if (*off_links > 0) route_.insert(route_.begin() + (route_.empty() ? 0 : 1), distance(*off_links));
    return route_;
  }

  /// Pairs each limiter of the route with the next cable, or else with the last one.
  void note_limiters() {
    const auto is_cable = [&](std::uint32_t link) { return platform_->links[link].use != LinkUse::limiter; };
    for (auto link = route_.begin(); link != route_.end(); ++link) {
      if (is_cable(*link)) continue;
      const auto next = std::find_if(link, route_.end(), is_cable);
      cables_of_limiter_[*link].insert(
          next != route_.end() ? *next : *std::ranges::find_if(std::views::reverse(route_), is_cable));
    }
  }

  /// A limiter that is as fast as all its cables together never holds a message back.
  void settle_limiters() {
    for (const auto& [limiter, cables] : cables_of_limiter_) {
      Channel& channel = fabric_.channels[channel_of_link_[limiter]];
      BytesPerSecond together = 0;
      for (const std::uint32_t number : cables) {
        const Link& cable = platform_->links[number];
        channel.beside = std::min(channel.beside, cable.bandwidth);
        together += cable.sharing == SharingPolicy::fat_pipe ? infinity : cable.bandwidth;
      }
      channel.is_fat_pipe = channel.bandwidth >= together;
    }
  }

  ChannelId distance(Seconds latency) {
    const auto [entry, is_new] = distances_.try_emplace(round_to_digits(latency, 4));
    if (is_new)
      entry->second = add_channel(
          {format_quantity(latency, Unit::seconds), boundless_bandwidth, entry->first, SharingPolicy::fat_pipe});
    return entry->second;
  }

  ChannelId add_channel(const Link& link) {
    check_times(link);
    const auto id = static_cast<ChannelId>(fabric_.channels.size());
    fabric_.groups.push_back(link.name);
    fabric_.channels.push_back({.name = link.name,
                                .group = id,
                                .bandwidth = link.bandwidth,
                                .delay = link.latency,
                                .is_fat_pipe = link.sharing == SharingPolicy::fat_pipe});
    return id;
  }

  std::uint32_t enter(const Route& route) {
    table_->longest = std::max(table_->longest, route.size());
    std::uint32_t next = 0;
    for (const ChannelId channel : std::views::reverse(route)) {
      const auto [step, is_new] = known_steps_.try_emplace(std::uint64_t{channel} << 32U | next, table_->steps.size());
      if (is_new) table_->steps.push_back({channel, next});
      next = step->second;
    }
    return next;
  }

  const PlatformContents* platform_;
  Fabric fabric_;
  std::shared_ptr<RouteTable> table_ = std::make_shared<RouteTable>();
  std::vector<ChannelId> channel_of_link_;
  std::map<Seconds, ChannelId> distances_;
  std::unordered_map<std::uint32_t, std::set<std::uint32_t>> cables_of_limiter_;
  std::unordered_map<std::uint64_t, std::uint32_t> known_steps_;  ///< Toward the current destination.
  Route route_;
};

}  // namespace

Fabric fabric_between(const PlatformContents& platform, const std::vector<std::size_t>& hosts) {
  return Surveyor(platform).survey(hosts);
}

}  // namespace weft
