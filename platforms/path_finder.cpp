#include "platforms/path_finder.hpp"

#include <numeric>
#include <utility>

#include "platforms/routings/server_routing.hpp"

namespace weft {
namespace {

std::vector<ChannelId> bundles_of_planes(const std::vector<ChannelId>& bundles, const Servers& servers) {
  std::vector<ChannelId> all(servers.first_channel(0));
  std::iota(all.begin(), all.end(), 0);
  for (std::uint32_t plane = 0; plane < servers.planes; ++plane)
    for (const ChannelId bundle : bundles) all.push_back(servers.first_channel(plane) + bundle);
  return all;
}

}  // namespace

PathFinder::PathFinder(const Fabric& fabric, std::shared_ptr<const Routing> routing, Seconds switch_delay, bool sprays,
                       bool may_bundle)
    : routing_(std::move(routing)),
      servers_(dynamic_cast<const ServerRouting*>(routing_.get())),
      planes_(routing_->planes()),
      switch_delay_(switch_delay) {
  std::vector<ChannelId> bundles;
  if (sprays) {
    const auto& named = dynamic_cast<const NamedRouting&>(servers_ != nullptr ? servers_->between_nics() : *routing_);
    if (may_bundle) bundles = named.topology().bundles();
    if (servers_ != nullptr && !bundles.empty()) bundles = bundles_of_planes(bundles, servers_->servers());
    if (bundles.empty()) {
      tracer_.emplace(named);
      weights_.resize(fabric.channels.size());
    }
  }
  hops_.reserve(fabric.channels.size());
  for (ChannelId id = 0; id < fabric.channels.size(); ++id) {
    const Channel& channel = fabric.channels[id];
    hops_.push_back({channel.delay, 0, channel.bandwidth, bundles.empty() ? id : bundles[id], channel.is_cable(),
                     channel.is_fat_pipe});
    hops_[bundle_of(id)].capacity += channel.bandwidth;
  }
}

const MessagePath& PathFinder::path_in_plane(const Header& header) {
  if (tracer_ && (servers_ == nullptr || !servers_->stays_inside(header))) return spread(header);
  route_.clear();
  routing_->extend_by_chance(route_, header);
  return along(route_);
}

const MessagePath& PathFinder::along(const Route& route) {
  path_.shares.clear();
  path_.latency = 0;
  path_.ceiling = infinity;
  bool has_crossed_cable = false;
  for (const ChannelId id : route) {
    const Hop& hop = hops_[id];
    path_.latency += hop.delay;
    if (hop.is_cable && std::exchange(has_crossed_cable, true)) path_.latency += switch_delay_;
    if (hop.is_fat_pipe)
      path_.ceiling = std::min(path_.ceiling, hop.capacity);
    else
      path_.shares.emplace_back() = {hop.bundle, 1};
  }
  return path_;
}

const MessagePath& PathFinder::spread(const Header& header) {
  const Header inner = servers_ != nullptr ? servers_->in_plane(header) : header;
  const ChannelId plane = servers_ != nullptr ? servers_->plane_of(header) : 0;
  const ChannelId first = (servers_ != nullptr ? servers_->between_nics() : *routing_).ways_on(inner).front().channel;
  along(servers_ != nullptr ? Route{Servers::out_of(header.from), plane + first, Servers::into(header.to)}
                            : Route{first});
  tracer_->trace({{tracer_->lane_of({first, any_class}), 1}}, inner.to, no_detour,
                 [&](FlowTracer::Lane /*from*/, FlowTracer::Lane to, double weight) {
                   const ChannelId id = plane + tracer_->way_of(to).channel;
                   if (weights_[id] == 0) path_.shares.push_back({id, 0});
                   weights_[id] += weight;
                   path_.latency += weight * (switch_delay_ + hops_[id].delay);
                 });
  for (Share& share : path_.shares) share.weight += std::exchange(weights_[share.bundle], 0);
  return path_;
}

void PathFinder::add_stripe(const MessagePath& path, bool is_first) {
  if (is_first) stripes_ = {};
  stripes_.latency += path.latency / planes_;
  for (const Share& share : path.shares) {
    if (!servers_->servers().is_inside(share.bundle))
      stripes_.shares.push_back({share.bundle, share.weight / planes_});
    else if (is_first)
      stripes_.shares.push_back(share);
  }
}

BytesPerSecond PathFinder::lone_rate(const MessagePath& path) const {
  BytesPerSecond rate = path.ceiling;
  for (const auto& [bundle, weight] : path.shares) rate = std::min(rate, capacity(bundle) / weight);
  return rate;
}

Seconds PathFinder::time_in_stores(const MessagePath& path, Bytes packet) const {
  Seconds all = 0;
  Seconds longest = 0;
  for (const auto& [bundle, weight] : path.shares) {
    if (servers_ != nullptr && servers_->servers().is_inside(bundle)) continue;
    all += weight * packet / hops_[bundle].bandwidth;
    longest = std::max(longest, packet / hops_[bundle].bandwidth);
  }
  return std::max(0.0, all - longest);
}

}  // namespace weft
