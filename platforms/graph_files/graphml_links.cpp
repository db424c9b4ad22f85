#include <cmath>

#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"
#include "platforms/graph_files/link_columns.hpp"
#include "platforms/graphml.hpp"

namespace weft {
namespace {

constexpr double most_hosts_per_switch = 4096;

std::size_t hosts_on(const Graphml::Element& node, const GraphSettings& settings) {
  const std::string* kind = node.attribute({"type", "kind", "role"});
  if (kind != nullptr && is_one_of(*kind, {"host", "server", "endpoint"}) && settings.host_nodes.empty() &&
      settings.hosts_on.empty())
    refuse(
        "the node is marked as a {}; name such nodes under topology.host_nodes, or else the switches that have hosts "
        "under topology.hosts_on",
        excerpt(*kind));
  const std::string* given = node.attribute({"hosts", "servers"});
  if (given == nullptr) return settings.hosts_per_switch;
  const double count = parse_number(*given).value_or(-1);
  if (count < 0 || count > most_hosts_per_switch || count != std::floor(count))
    refuse("hosts: expected a whole number from 0 to {}, got {}", most_hosts_per_switch, excerpt(*given));
  return static_cast<std::size_t>(count);
}

GraphFile::Link link_of(const Graphml::Edge& edge, std::size_t line, const std::string& ignored) {
  Cells names;
  Cells values;
  const bool is_from_zoo = edge.attribute({"LinkSpeedRaw"}) != nullptr;
  for (const auto& [name, text] : edge.attributes) {
    // Graph editors give every edge a weight of 1 and a colour. The Internet Topology Zoo gives each speed twice.
    if ((is_one_of(name, {"weight"}) && parse_number(text) == 1) || is_one_of(name, {"r", "g", "b"})) continue;
    if (is_from_zoo && is_one_of(name, {"LinkSpeed", "LinkSpeedUnits"})) continue;
    if (is_one_of(name, {"LinkSpeedRaw"}) && edge.attribute({"bandwidth", "bw", "capacity"}) != nullptr) continue;
    names.push_back(is_one_of(name, {"LinkSpeedRaw"}) ? "bandwidth (b/s)" : name);
    values.push_back(text);
  }
  ColumnNames columns(names);
  return LinkColumns::take(columns, ignored)
      .link_in(values, static_cast<std::uint32_t>(edge.source), static_cast<std::uint32_t>(edge.target), line);
}

}  // namespace

GraphFile read_graphml_links(const GraphSettings& settings) {
  const Graphml graph(settings.file);
  GraphFile file;
  const Graphml::Element* at = nullptr;
  bool is_directed = false;
  try {
    for (const Graphml::Element& node : graph.nodes) {
      at = &node;
      const std::string* label = node.attribute({"label", "name"});
      file.add_node({label != nullptr ? *label : node.xml.attribute("id").value(), false, hosts_on(node, settings)});
    }
    for (const Graphml::Edge& edge : graph.edges) {
      at = &edge;
      if (edge.source != edge.target) file.add_link(link_of(edge, graph.line_of(edge), settings.ignored_columns));
      is_directed = is_directed || std::string_view(edge.xml.parent().attribute("edgedefault").value()) == "directed";
    }
  } catch (const InputError& error) {
    refuse("{}: {}", graph.place(*at), error.what());
  }
  // In an undirected graph, an edge that happens to be the reverse of another is a parallel link.
  if (is_directed || settings.links_listed != LinksListed::evident || !file.mixes_ways())
    file.pair_ways(settings.links_listed, settings.file);
  return file;
}

}  // namespace weft
