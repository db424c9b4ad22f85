#include "platforms/topologies/switch_graph.hpp"

#include <fmt/format.h>

#include "platforms/platform.hpp"

namespace weft {

SwitchId SwitchGraph::add_switch(std::string name) {
  switches_.push_back({std::move(name)});
  return switches() - 1;
}

void SwitchGraph::add_channel(SwitchId far_end, Direction direction) {
  const auto group = static_cast<std::uint32_t>(std::ranges::find(groups_, direction.group) - groups_.begin());
  if (group == groups_.size()) groups_.push_back(direction.group);
  far_ends_.push_back(far_end);
  ways_.push_back({std::move(direction.name), group, direction.speed});
  is_removed_.resize(channels() / 2);
}

void SwitchGraph::add_host(SwitchId at, LinkSpeed speed, const std::string& name) {
  if (!name.empty()) host_names_[hosts_] = name;
  const std::string known_as = name.empty() ? std::to_string(hosts_) : name;
  add_channel(at, {fmt::format("host {} out", known_as), "injection", speed});
  add_channel(at, {fmt::format("host {} in", known_as), "ejection", speed});
  switches_[at].hosts.push_back(hosts_++);
}

ChannelId SwitchGraph::add_cable(SwitchId a, SwitchId b, Direction there, Direction back) {
  const ChannelId channel = channels();
  add_channel(b, std::move(there));
  add_channel(a, std::move(back));
  switches_[a].outputs.push_back(channel);
  switches_[b].outputs.push_back(reverse(channel));
  return channel;
}

void SwitchGraph::remove_cable(ChannelId channel) {
  for (const ChannelId way : {channel, reverse(channel)}) std::erase(switches_[near_end(way)].outputs, way);
  is_removed_[channel / 2] = true;
  ++removed_;
}

Platform SwitchGraph::platform() const {
  Platform result;
  for (NodeId host = 0; host < hosts_; ++host) result.add_host(fmt::format("host-{}", host));
  for (SwitchId at = 0; at < switches(); ++at) result.add_router(fmt::format("switch-{}", at));
  for (ChannelId channel = 0; channel < channels(); channel += 2) {
    const auto [bandwidth, latency] = ways_[channel].speed;
    const LinkId link = result.add_link({fmt::format("link-{}", channel / 2), bandwidth, latency});
    const VertexId from = joins_switches(channel) ? hosts_ + near_end(channel) : channel / 2;
    if (!is_removed(channel)) result.join(from, hosts_ + far_end(channel), link);
  }
  return result;
}

void SwitchGraph::classify(Fabric& fabric) const {
  fabric.groups = groups_;
  for (const auto& [host, name] : host_names_) fabric.nodes[host] = name;
  for (ChannelId id = 0; id < channels(); ++id) {
    Channel& channel = fabric.channels[id];
    channel.name = ways_[id].name;
    channel.group = ways_[id].group;
    channel.delay = ways_[id].speed.latency;
  }
}

}  // namespace weft
