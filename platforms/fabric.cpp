#include "platforms/fabric.hpp"

#include <algorithm>

#include "platforms/topologies/servers.hpp"

namespace weft {

std::string Fabric::label(ChannelId id) const {
  const Channel& channel = channels[id];
  return groups[channel.group] == channel.name ? channel.name : groups[channel.group] + " (" + channel.name + ")";
}

std::string Fabric::cycle_in_words(const Route& cycle) const {
  constexpr std::size_t most_named = 16;
  std::string text;
  for (std::size_t i = 0; i < cycle.size() && i < most_named; ++i) text += channels[cycle[i]].name + " → ";
  return text + (cycle.size() > most_named ? "… → " : "") + channels[cycle.front()].name;
}

BytesPerSecond Fabric::host_bandwidth(NodeId host) const {
  if (servers) {
    const ChannelId nic = servers->first_channel(0) + servers->topology().injection(servers->nic_host(host));
    return channels[nic].bandwidth * servers->planes * servers->nics / servers->gpus;
  }
  if (topology) {
    BytesPerSecond sum = 0;
    for (const Port& port : ports[host]) sum += channels[port.injection].bandwidth;
    return sum;
  }
  for (std::size_t step = 1; step < nodes.size(); ++step)
    for (const ChannelId id : route(host, static_cast<NodeId>((host + step) % nodes.size())))
      if (channels[id].is_cable()) return channels[id].bandwidth;
  return 0;
}

Hosts Fabric::hosts() const {
  const bool has_zones = std::ranges::adjacent_find(zones, std::not_equal_to()) != zones.end();
  return {nodes,
          [this, has_zones](NodeId from, NodeId to) -> std::size_t {
            if (has_zones) return zones[from] == zones[to] ? 0 : 1;
            const std::size_t hops = route(from, to).size();
            return hops > 0 || !lacks_routes ? hops : routing->most_hops() + 1;
          },
          layout, [this](NodeId host) { return host_bandwidth(host); }};
}

}  // namespace weft
