#include "platforms/formats.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "platforms/fabric.hpp"
#include "platforms/platform.hpp"

namespace weft {
namespace {

constexpr std::string_view preamble = R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
)";
constexpr std::string_view with_routing_rule =
    R"(<!-- Written by weft. Change any link's bandwidth or latency in a copy, and name it under `platform:`.
     weft routes by the rule in the property weft.routing. Other SimGrid tools take plain shortest paths. -->
)";
constexpr std::string_view without_routing_rule =
    R"(<!-- Written by weft. The key `routing` is not part of it: routes are plain shortest paths, over the first of any
     parallel links. -->
)";
constexpr std::string_view opening = R"(<platform version="4.1">
<zone id="world" routing="DijkstraCache">
)";

constexpr std::array sharing_names{"SPLITDUPLEX", "SHARED", "FATPIPE"};

std::string dot_string(const std::string& name) {
  return '"' + replaced(replaced(name, "\\", "\\\\"), "\"", "\\\"") + '"';
}

}  // namespace

std::string simgrid_xml(const Platform& platform) {
  const auto& vertices = platform.vertices;
  std::string xml =
      fmt::format("{}{}{}", preamble, platform.properties.empty() ? without_routing_rule : with_routing_rule, opening);
  const auto out = std::back_inserter(xml);
  for (const auto& [key, value] : platform.properties)
    fmt::format_to(out, "<prop id=\"{}\" value=\"{}\"/>\n", key, xml_escaped(value));
  for (const auto& [name, cores, edges] : vertices) {
    if (cores == 0)
      fmt::format_to(out, "<router id=\"{}\"/>\n", xml_escaped(name));
    else
      fmt::format_to(out, "<host id=\"{}\" speed=\"{}\" core=\"{}\"/>\n", xml_escaped(name), host_speed, cores);
  }
  for (const Link& link : platform.links)
    fmt::format_to(out, "<link id=\"{}\" bandwidth=\"{}Bps\" latency=\"{}s\" sharing_policy=\"{}\"/>\n",
                   xml_escaped(link.name), link.bandwidth, link.latency,
                   sharing_names.at(static_cast<std::size_t>(link.sharing)));
  std::set<std::pair<VertexId, VertexId>> joined;  // SimGrid takes one route between two vertices.
  for (VertexId from = 0; from < vertices.size(); ++from) {
    for (const Platform::Edge& edge : vertices[from].edges) {
      if (!joined.insert(std::minmax({from, edge.to})).second) continue;
      const Link& link = platform.links[edge.link];
      fmt::format_to(out, "<route src=\"{}\" dst=\"{}\"><link_ctn id=\"{}\"{}/></route>\n",
                     xml_escaped(vertices[from].name), xml_escaped(vertices[edge.to].name), xml_escaped(link.name),
                     link.sharing == SharingPolicy::split_duplex ? " direction=\"UP\"" : "");
    }
  }
  xml += "</zone>\n</platform>\n";
  return xml;
}

std::string graphviz(const Platform& platform) {
  const auto& vertices = platform.vertices;
  std::string dot = "digraph platform {\nrankdir=BT;\nedge [dir=none];\n";
  for (VertexId id = 0; id < vertices.size(); ++id) {
    dot += fmt::format("{} [label={}{}];\n", id, dot_string(vertices[id].name),
                       vertices[id].cores == 0 ? ", shape=box" : "");
    for (const Platform::Edge& edge : vertices[id].edges)
      dot += fmt::format("{} -> {} [tooltip={}];\n", id, edge.to, dot_string(platform.links[edge.link].name));
  }
  return dot + "}\n";
}

std::string graphviz(const Fabric& fabric) {
  const auto hosts = static_cast<NodeId>(fabric.nodes.size());
  std::string dot = "digraph routes {\n";
  for (NodeId host = 0; host < hosts; ++host)
    dot += fmt::format("{} [label={}];\n", host, dot_string(fabric.nodes[host]));
  for (ChannelId channel = 0; channel < fabric.channels.size(); ++channel)
    dot += fmt::format("{} [label={}, shape=box];\n", hosts + channel, dot_string(fabric.channels[channel].name));
  std::set<std::pair<NodeId, NodeId>> arrows;
  for (NodeId to = 0; to < hosts; ++to) {
    for (NodeId from = 0; from < hosts; ++from) {
      NodeId last = from;
      for (const ChannelId channel : fabric.route(from, to))
        arrows.emplace(std::exchange(last, hosts + channel), hosts + channel);
      if (last != from) arrows.emplace(last, to);
    }
  }
  for (const auto& [from, to] : arrows) dot += fmt::format("{} -> {};\n", from, to);
  return dot + "}\n";
}

}  // namespace weft
