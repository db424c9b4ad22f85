#include "platforms/topology.hpp"

#include <cstdint>
#include <numeric>

#include "platforms/platform.hpp"
#include "platforms/wiring.hpp"

namespace weft {
namespace {

/// By vertex of the platform. Those that are joined inside a switch are that one switch.
std::vector<SwitchId> switches_of(const Platform& platform) {
  const auto& vertices = platform.vertices;
  std::vector<SwitchId> switches(vertices.size());
  std::iota(switches.begin(), switches.end(), 0);
  for (VertexId from = 0; from < vertices.size(); ++from)
    for (const Platform::Edge& edge : vertices[from].edges)
      if (platform.links[edge.link].use == LinkUse::inside_switch) switches[from] = static_cast<SwitchId>(edge.to);
  return switches;
}

/// The channels that lead up and down a link.
using BothWays = std::pair<ChannelId, ChannelId>;

BothWays add_channels(Fabric& fabric, const Link& link, std::uint32_t number, bool splits) {
  const auto add = [&](std::string name) {
    fabric.channels.push_back({.name = std::move(name),
                               .link = number,
                               .bandwidth = link.bandwidth,
                               .delay = link.latency,
                               .is_fat_pipe = link.sharing == SharingPolicy::fat_pipe});
    return static_cast<ChannelId>(fabric.channels.size() - 1);
  };
  if (link.use == LinkUse::inside_switch) return {no_channel, no_channel};
  if (splits && link.sharing == SharingPolicy::split_duplex) return {add(link.name + "_UP"), add(link.name + "_DOWN")};
  const ChannelId both = add(link.name);
  return {both, both};
}

}  // namespace

Fabric Topology::wire(const Platform& platform) const {
  Fabric fabric{.groups = {"link"}};
  fabric.channels.reserve(2 * platform.links.size());
  std::vector<BothWays> ways;
  for (const Link& link : platform.links)
    ways.push_back(add_channels(fabric, link, static_cast<std::uint32_t>(ways.size()), splits_links()));

  const auto& vertices = platform.vertices;
  const std::vector<SwitchId> switches = switches_of(platform);
  std::vector<SwitchId> homes;
  std::vector<Wiring::Connection> connections;
  connections.reserve(fabric.channels.size());
  for (VertexId from = 0; from < vertices.size(); ++from) {
    homes.insert(homes.end(), vertices[from].cores, switches[from]);
    if (vertices[from].cores > 0) fabric.nodes.push_back(vertices[from].name);
    for (const Platform::Edge& edge : vertices[from].edges) {
      const auto [up, down] = ways[edge.link];
      if (up == no_channel) continue;
      connections.push_back({switches[from], switches[edge.to], up});
      connections.push_back({switches[edge.to], switches[from], down});
    }
  }
  fabric.wiring = std::make_shared<Wiring>(switches.size(), std::move(homes), std::move(connections));
  classify(fabric);
  return fabric;
}

}  // namespace weft
