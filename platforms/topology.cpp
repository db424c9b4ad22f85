#include "platforms/topology.hpp"

#include <cstdint>
#include <numeric>

#include "platforms/platform.hpp"
#include "platforms/wiring.hpp"

namespace weft {
namespace {

/// By vertex of the platform. Those that are joined inside a switch are that one switch.
std::vector<SwitchId> switches_of(const Platform& platform) {
  const auto& graph = platform.graph;
  std::vector<SwitchId> switches(num_vertices(graph));
  std::iota(switches.begin(), switches.end(), 0);
  for (const VertexId from : boost::make_iterator_range(vertices(graph)))
    for (const auto edge : boost::make_iterator_range(out_edges(from, graph)))
      if (platform.links[graph[edge].link].use == LinkUse::inside_switch)
        switches[from] = static_cast<SwitchId>(target(edge, graph));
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

  const auto& graph = platform.graph;
  const std::vector<SwitchId> switches = switches_of(platform);
  std::vector<SwitchId> homes;
  std::vector<Wiring::Connection> connections;
  connections.reserve(fabric.channels.size());
  for (const VertexId from : boost::make_iterator_range(vertices(graph))) {
    homes.insert(homes.end(), graph[from].cores, switches[from]);
    if (graph[from].cores > 0) fabric.nodes.push_back(graph[from].name);
    for (const auto edge : boost::make_iterator_range(out_edges(from, graph))) {
      const auto [up, down] = ways[graph[edge].link];
      if (up == no_channel) continue;
      connections.push_back({switches[from], switches[target(edge, graph)], up});
      connections.push_back({switches[target(edge, graph)], switches[from], down});
    }
  }
  fabric.wiring = std::make_shared<Wiring>(switches.size(), std::move(homes), std::move(connections));
  classify(fabric);
  return fabric;
}

}  // namespace weft
