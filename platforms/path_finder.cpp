#include "platforms/path_finder.hpp"

#include <utility>

namespace weft {

PathFinder::PathFinder(const Fabric& fabric, Seconds switch_delay, bool sprays)
    : routing_(fabric.routing), switch_delay_(switch_delay) {
  std::vector<ChannelId> bundles;
  if (sprays) {
    const auto& routing = dynamic_cast<const NamedRouting&>(*routing_);
    bundles = routing.topology().bundles();
    if (bundles.empty()) {
      tracer_.emplace(routing);
      weights_.resize(fabric.channels.size());
    }
  }
  hops_.reserve(fabric.channels.size());
  for (ChannelId id = 0; id < fabric.channels.size(); ++id) {
    const Channel& channel = fabric.channels[id];
    hops_.push_back({channel.delay, 0, bundles.empty() ? id : bundles[id], channel.is_cable(), channel.is_fat_pipe});
    hops_[bundle_of(id)].capacity += channel.bandwidth;
  }
}

const MessagePath& PathFinder::path_of(const Header& header) {
  if (tracer_) return spread(header);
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
  const ChannelId first = routing_->ways_on(header).front().channel;
  along({first});
  tracer_->trace({{tracer_->lane_of({first, any_class}), 1}}, header.to, no_detour,
                 [&](FlowTracer::Lane /*from*/, FlowTracer::Lane to, double weight) {
                   const ChannelId id = tracer_->way_of(to).channel;
                   if (weights_[id] == 0) path_.shares.push_back({id, 0});
                   weights_[id] += weight;
                   path_.latency += weight * (switch_delay_ + hops_[id].delay);
                 });
  for (Share& share : path_.shares) share.weight += std::exchange(weights_[share.bundle], 0);
  return path_;
}

BytesPerSecond PathFinder::lone_rate(const MessagePath& path) const {
  BytesPerSecond rate = path.ceiling;
  for (const auto& [bundle, weight] : path.shares) rate = std::min(rate, capacity(bundle) / weight);
  return rate;
}

}  // namespace weft
