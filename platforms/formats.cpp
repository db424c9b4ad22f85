#include "platforms/formats.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <utility>

#include <boost/range/iterator_range.hpp>
#include <pugixml.hpp>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/fabric.hpp"
#include "platforms/platform.hpp"
#include "platforms/xml_file.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_platform_file = 500'000'000;

constexpr std::string_view declarations =
    R"(<?xml version='1.0'?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">)";

constexpr std::string_view preamble = R"(<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by weft. Change any link's bandwidth or latency in a copy, and name it under `platform:`.
     weft routes by the rule in the property weft.routing. Other SimGrid tools take plain shortest paths. -->
<platform version="4.1">
<zone id="world" routing="DijkstraCache">
)";

constexpr std::array sharing_names{"SPLITDUPLEX", "SHARED", "FATPIPE"};

std::string dot_string(const std::string& name) {
  return '"' + replaced(replaced(name, "\\", "\\\\"), "\"", "\\\"") + '"';
}

/// Finds the first element that makes a link change over time.
class ProfileFinder : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    for (const char* name : {"availability_file", "speed_file", "state_file", "bandwidth_file", "latency_file"})
      if (*node.attribute(name).value() != '\0') profile = name;
    if (std::string_view(node.name()) == "trace_connect") profile = "trace_connect";
    last = node;
    return profile.empty();
  }

  std::string profile;
  pugi::xml_node last;
};

}  // namespace

std::string simgrid_xml(const Platform& platform) {
  const auto& graph = platform.graph;
  std::string xml(preamble);
  const auto out = std::back_inserter(xml);
  for (const auto& [key, value] : platform.properties)
    fmt::format_to(out, "<prop id=\"{}\" value=\"{}\"/>\n", key, xml_escaped(value));
  for (const VertexId id : boost::make_iterator_range(vertices(graph))) {
    const auto& [name, cores] = graph[id];
    if (cores == 0)
      fmt::format_to(out, "<router id=\"{}\"/>\n", xml_escaped(name));
    else
      fmt::format_to(out, "<host id=\"{}\" speed=\"{}\" core=\"{}\"/>\n", xml_escaped(name), host_speed, cores);
  }
  for (const Link& link : platform.links)
    fmt::format_to(out, "<link id=\"{}\" bandwidth=\"{}Bps\" latency=\"{}s\" sharing_policy=\"{}\"/>\n",
                   xml_escaped(link.name), link.bandwidth, link.latency,
                   sharing_names.at(static_cast<std::size_t>(link.sharing)));
  for (const VertexId from : boost::make_iterator_range(vertices(graph))) {
    for (const auto edge : boost::make_iterator_range(out_edges(from, graph))) {
      const Link& link = platform.links[graph[edge].link];
      fmt::format_to(out, "<route src=\"{}\" dst=\"{}\"><link_ctn id=\"{}\"{}/></route>\n",
                     xml_escaped(graph[from].name), xml_escaped(graph[target(edge, graph)].name),
                     xml_escaped(link.name), link.sharing == SharingPolicy::split_duplex ? " direction=\"UP\"" : "");
    }
  }
  xml += "</zone>\n</platform>\n";
  return xml;
}

std::string graphviz(const Platform& platform) {
  const auto& graph = platform.graph;
  std::string dot = "digraph platform {\nrankdir=BT;\nedge [dir=none];\n";
  for (const VertexId id : boost::make_iterator_range(vertices(graph))) {
    dot += fmt::format("{} [label={}{}];\n", id, dot_string(graph[id].name), graph[id].cores == 0 ? ", shape=box" : "");
    for (const auto edge : boost::make_iterator_range(out_edges(id, graph)))
      dot += fmt::format("{} -> {} [tooltip={}];\n", id, target(edge, graph),
                         dot_string(platform.links[graph[edge].link].name));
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
      if (from != to) arrows.emplace(last, to);
    }
  }
  for (const auto& [from, to] : arrows) dot += fmt::format("{} -> {};\n", from, to);
  return dot + "}\n";
}

std::string checked_simgrid_xml(const Path& file) {
  // As bytes, which is how SimGrid reads it, so that the elements' offsets are the file's.
  const XmlFile xml(file, "platform", largest_platform_file, pugi::encoding_utf8);
  pugi::xml_node root = xml.root();
  if (root.attribute("version").as_double() < 4)
    refuse("{}: format version {} is too old; convert the file with simgrid_update_xml", xml.place(root),
           root.attribute("version").as_string("0"));
  if (ProfileFinder finder; !root.traverse(finder))
    refuse("{}: {}: weft does not follow profiles that change over time; remove it", xml.place(finder.last),
           finder.profile);
  std::string text = xml.text();
  const auto start_of = [](const pugi::xml_node& element) { return element.offset_debug() - 1; };
  const auto blank_out = [&](std::ptrdiff_t from, std::ptrdiff_t to) {
    std::replace_if(text.begin() + from, text.begin() + to, [](char c) { return c != '\n'; }, ' ');
  };
  // weft sets up the engine itself.
  for (const pugi::xml_node config : root.children("config"))
    if (config.next_sibling().type() == pugi::node_element)
      blank_out(start_of(config), start_of(config.next_sibling()));
  // SimGrid's parser takes no byte-order mark, and insists on two declarations that people leave out. No line moves.
  blank_out(0, start_of(root));
  return std::string(declarations) + text;
}

}  // namespace weft
