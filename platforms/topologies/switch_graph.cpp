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
  switches_[at].hosts.push_back(hosts());
  host_names_.push_back(name);
  first_ports_.push_back(channels());
  homes_.push_back(at);
  add_port(at, speed);
}

void SwitchGraph::add_port(SwitchId at, LinkSpeed speed) {
  std::string name = host_names_.back().empty() ? std::to_string(hosts() - 1) : host_names_.back();
  if (const ChannelId port = (channels() - first_ports_.back()) / 2; port > 0) name += fmt::format(" port {}", port);
  add_channel(at, {fmt::format("host {} out", name), "injection", speed});
  add_channel(at, {fmt::format("host {} in", name), "ejection", speed});
  port_channels_ = channels();
}

std::vector<Port> SwitchGraph::ports(NodeId host) const {
  std::vector<Port> all;
  const ChannelId end = host + 1 < hosts() ? first_ports_[host + 1] : port_channels_;
  for (ChannelId channel = first_ports_[host]; channel < end; channel += 2) all.push_back({channel, reverse(channel)});
  return all;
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

Fabric SwitchGraph::fabric() const {
  Fabric fabric{.groups = groups_};
  fabric.channels.reserve(channels());
  for (ChannelId id = 0; id < channels(); ++id) {
    const ChannelRole at_host = is_ejection(id) ? ChannelRole::ejection : ChannelRole::injection;
    fabric.channels.push_back({.name = ways_[id].name,
                               .link = id / 2,
                               .group = ways_[id].group,
                               .bandwidth = bandwidth(id),
                               .delay = latency(id),
                               .loss = ways_[id].speed.loss,
                               .role = joins_switches(id) ? ChannelRole::between_switches : at_host});
  }
  // The hosts are the wiring's first vertices.
  std::vector<Wiring::Connection> connections;
  const auto connect = [&](SwitchId from, ChannelId channel) {
    connections.insert(connections.end(), {{from, hosts() + far_end(channel), channel},
                                           {hosts() + far_end(channel), from, reverse(channel)}});
  };
  std::vector<SwitchId> vertices;
  for (NodeId host = 0; host < hosts(); ++host) {
    fabric.nodes.push_back(host_names_[host].empty() ? fmt::format("host-{}", host) : host_names_[host]);
    vertices.push_back(host);
    for (const Port& port : fabric.ports.emplace_back(ports(host))) connect(host, port.injection);
  }
  for (SwitchId at = 0; at < switches(); ++at)
    for (const ChannelId channel : outputs(at))
      if (channel % 2 == 0) connect(hosts() + at, channel);
  fabric.wiring = std::make_shared<Wiring>(hosts() + switches(), std::move(vertices), std::move(connections));
  return fabric;
}

Platform SwitchGraph::platform() const {
  Platform result;
  for (ChannelId channel = 0; channel < channels(); channel += 2)
    result.add_link({fmt::format("link-{}", channel / 2), bandwidth(channel), latency(channel)});
  for (NodeId host = 0; host < hosts(); ++host) result.add_host(fmt::format("host-{}", host));
  for (SwitchId at = 0; at < switches(); ++at) result.add_router(fmt::format("switch-{}", at));
  const Fabric whole = fabric();
  for (const Wiring::Connection& connection : whole.wiring->connections())
    if (connection.channel % 2 == 0) result.join(connection.from, connection.to, connection.channel / 2);
  return result;
}

}  // namespace weft
