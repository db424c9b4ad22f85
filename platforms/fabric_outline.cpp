#include "platforms/fabric_outline.hpp"

#include <map>
#include <set>
#include <tuple>

#include <boost/pending/disjoint_sets.hpp>

#include "platforms/neighbours.hpp"

namespace weft {
namespace {

constexpr std::size_t most_channels_drawn = 1600;
constexpr std::size_t most_classes_drawn = 60;

bool is_drawn_whole(const Fabric& fabric) {
  return fabric.nodes.size() <= most_hosts_drawn && fabric.wiring->connections().size() <= most_channels_drawn &&
         fabric.layout.grid.size() <= 3;
}

/// The wiring of a platform file has a switch beside each host that passes messages on, and both share their channels.
/// Here the two are one.
Wiring with_relaying_hosts(const Wiring& wiring) {
  const auto is_host = [&](SwitchId at) { return std::ranges::binary_search(wiring.hosts(), at); };
  std::map<std::pair<ChannelId, SwitchId>, std::set<SwitchId>> starts;
  for (const Wiring::Connection& connection : wiring.connections())
    starts[{connection.channel, connection.to}].insert(connection.from);
  Neighbours twins(wiring.size());
  for (const auto& [way, places] : starts)
    if (places.size() == 2 && is_host(*places.begin()) != is_host(*places.rbegin()))
      twins.join(*places.begin(), *places.rbegin());
  const auto merged = [&](SwitchId at) {
    return !is_host(at) && twins.of(at).size() == 1 ? *twins.of(at).begin() : at;
  };
  std::set<std::tuple<ChannelId, SwitchId, SwitchId>> seen;
  std::vector<Wiring::Connection> connections;
  for (const Wiring::Connection& connection : wiring.connections()) {
    const SwitchId from = merged(connection.from);
    const SwitchId to = merged(connection.to);
    if (from != to && seen.emplace(connection.channel, from, to).second)
      connections.push_back({from, to, connection.channel});
  }
  return {twins.size(), wiring.hosts(), std::move(connections)};
}

FabricGraph graph_by_class(const Fabric& fabric) {
  const Wiring& wiring = *fabric.wiring;
  boost::disjoint_sets_with_storage<> alike(wiring.size());
  std::vector<std::uint32_t> uses(fabric.channels.size());
  for (const Wiring::Connection& connection : wiring.connections()) ++uses[connection.channel];
  std::map<std::pair<std::uint32_t, bool>, Wiring::Connection> classes;
  for (const Wiring::Connection& connection : wiring.connections()) {
    const bool is_way_back_on_bus = uses[connection.channel] > 1 && connection.from > connection.to;
    const Wiring::Connection& first =
        classes.try_emplace({fabric.channels[connection.channel].group, is_way_back_on_bus}, connection).first->second;
    alike.union_set(first.from, connection.from);
    alike.union_set(first.to, connection.to);
  }
  std::map<std::size_t, SwitchId> vertices;
  const auto vertex_of = [&](SwitchId at) {
    return vertices.try_emplace(alike.find_set(at), static_cast<SwitchId>(vertices.size())).first->second;
  };
  FabricGraph graph{.hosts = {vertex_of(wiring.host_of(0))}};
  for (const auto& [key, first] : classes)
    graph.edges.push_back({vertex_of(first.from), vertex_of(first.to), key.first});
  graph.counts.resize(graph.vertices = static_cast<SwitchId>(vertices.size()));
  for (SwitchId at = 0; at < wiring.size(); ++at)
    if (vertices.contains(alike.find_set(at))) ++graph.counts[vertex_of(at)];
  return graph;
}

}  // namespace

std::vector<Detail> fabric_rows(const Fabric& fabric, std::span<const Ratio> utilisations) {
  std::vector<Detail> rows;
  if (!fabric.wiring || utilisations.empty()) return rows;
  if (is_drawn_whole(fabric)) {
    for (ChannelId id = 0; id < utilisations.size(); ++id)
      rows.push_back({tables::fabric, fabric.label(id), "utilisation", Unit::ratio, utilisations[id]});
  } else if (fabric.groups.size() <= most_classes_drawn && fabric.groups.size() < fabric.channels.size()) {
    for (const std::string& name : fabric.groups)
      for (const char* quantity : {"utilisation", "highest_utilisation"})
        rows.push_back({tables::fabric, name, quantity, Unit::ratio, 0});
    std::vector<double> counts(fabric.groups.size());
    for (const Wiring::Connection& connection : fabric.wiring->connections()) {
      const std::size_t group = fabric.channels[connection.channel].group;
      const Ratio share = utilisations[connection.channel];
      rows[2 * group].value += (share - rows[2 * group].value) / ++counts[group];
      rows[2 * group + 1].value = std::max(rows[2 * group + 1].value, share);
    }
  }
  return rows;
}

FabricGraph graph_of(const Fabric& fabric) {
  if (!is_drawn_whole(fabric)) return graph_by_class(fabric);
  const Wiring wiring = with_relaying_hosts(*fabric.wiring);
  FabricGraph graph{.vertices = wiring.size(), .hosts = wiring.hosts(), .layout = fabric.layout};
  for (const Wiring::Connection& connection : wiring.connections())
    graph.edges.push_back({connection.from, connection.to, connection.channel});
  return graph;
}

}  // namespace weft
