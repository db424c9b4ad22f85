#include <cmath>
#include <map>
#include <numeric>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>

#include "core/errors.hpp"
#include "core/systems/network.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"
#include "platforms/topologies/irregular.hpp"

namespace weft {
namespace {

using Length = DistanceTable::Length;

/// Of equally short paths it takes the one that Dijkstra's search from the switch finds first, as BookSim does.
class FirstFound final : public IrregularTopology {
 public:
  using IrregularTopology::IrregularTopology;

 private:
  void add_fixed(SwitchId at, NodeId to, Ways& ways) const override {
    ChannelId last = no_channel;
    for (SwitchId end = graph->switch_of(to); end != at; end = graph->near_end(last)) {
      std::pair first{std::numeric_limits<int>::max(), end};
      for (const ChannelId back : graph->outputs(end)) {
        const std::pair before{distance(at, graph->far_end(back)), graph->far_end(back)};
        if (before < first && before.first + length_of(SwitchGraph::reverse(back)) == distance(at, end))
          std::tie(first, last) = std::pair(before, SwitchGraph::reverse(back));
      }
    }
    ways.push_back({last});
  }
};

/// By node: the one link of a host.
std::vector<const GraphFile::Link*> links_of_hosts(const GraphFile& file, const std::string& name) {
  std::vector<const GraphFile::Link*> links(file.nodes.size());
  for (const GraphFile::Link& link : file.links)
    for (const auto& [end, other] : {std::pair(link.a, link.b), std::pair(link.b, link.a)}) {
      if (!file.nodes[end].is_host) continue;
      if (file.nodes[other].is_host || links[end] != nullptr)
        refuse("{}:{}: the host {} has {}, and a host has one link, to a switch", name, link.line,
               excerpt(file.nodes[end].name), links[end] != nullptr ? "a second link" : "a link to another host");
      links[end] = &link;
    }
  for (std::size_t node = 0; node < links.size(); ++node)
    if (file.nodes[node].is_host && links[node] == nullptr)
      refuse("{}: the host {} has no link", name, excerpt(file.nodes[node].name));
  return links;
}

void check_counts(const GraphFile& file) {
  std::size_t hosts = 0;
  std::size_t switches = 0;
  for (const GraphFile::Node& node : file.nodes) {
    hosts += node.is_host ? 1 : node.hosts;
    switches += node.is_host ? 0 : 1;
  }
  if (hosts < 2) refuse("has {}, and messages need at least 2", count_of(hosts, "host"));
  if (static_cast<double>(hosts) > most_named_hosts) refuse("passes the limit of {} hosts", most_named_hosts);
  if (static_cast<double>(switches) > most_irregular_switches)
    refuse("has {} switches, and the limit is {}", switches, most_irregular_switches);
}

/// Whether each host has a numbered switch to itself, and those numbers do not count the hosts from 0. A user's list of
/// flows then goes by the switches' numbers, so they become the hosts' names.
bool hosts_take_numbers(const GraphFile& file) {
  std::size_t hosts = 0;
  bool differs = false;
  for (const GraphFile::Node& node : file.nodes) {
    if (node.hosts > 1 || (node.hosts == 1 && !is_whole_number(node.name))) return false;
    if (node.hosts == 1 || node.is_host) differs = node.name != std::to_string(hosts++) || differs;
  }
  return differs;
}

std::shared_ptr<SwitchGraph> switch_graph(const GraphFile& file, const GraphSettings& settings) {
  read_at(settings.file, [&] { check_counts(file); });
  auto graph = std::make_shared<SwitchGraph>();
  const bool takes_numbers = hosts_take_numbers(file);
  std::vector<SwitchId> switches;
  for (const GraphFile::Node& node : file.nodes)
    switches.push_back(node.is_host ? 0 : graph->add_switch(one_line(node.name)));
  const std::vector<const GraphFile::Link*> host_links = links_of_hosts(file, settings.file);
  for (std::uint32_t node = 0; node < file.nodes.size(); ++node) {
    for (std::size_t host = 0; host < file.nodes[node].hosts; ++host)
      graph->add_host(switches[node], settings.host_link, takes_numbers ? file.nodes[node].name : "");
    if (const GraphFile::Link* link = host_links[node]) {
      const Seconds usual = settings.host_link.latency;
      graph->add_host(switches[link->a == node ? link->b : link->a],
                      {link->bandwidth.value_or(settings.host_link.bandwidth),
                       std::midpoint(link->latency.value_or(usual), link->latency_back.value_or(usual)), link->loss},
                      one_line(file.nodes[node].name));
    }
  }
  // In one order, so that the order of a file's rows changes no result.
  std::multimap<std::pair<SwitchId, SwitchId>, const GraphFile::Link*> sorted;
  for (const GraphFile::Link& link : file.links)
    if (!file.nodes[link.a].is_host && !file.nodes[link.b].is_host)
      sorted.emplace(std::minmax(switches[link.a], switches[link.b]), &link);
  for (const auto& [ends, link] : sorted) {
    const auto direction = [&](SwitchId from, SwitchId to) {
      const std::optional<Seconds> latency = from == switches[link->a] ? link->latency : link->latency_back;
      return SwitchGraph::Direction{
          graph->name_of(from) + " to " + graph->name_of(to),
          "link",
          {link->bandwidth.value_or(settings.link.bandwidth), latency.value_or(settings.link.latency), link->loss}};
    };
    graph->add_cable(ends.first, ends.second, direction(ends.first, ends.second), direction(ends.second, ends.first));
  }
  return graph;
}

/// No shortest path has more latency: it could go by way of switch 0.
Seconds latency_bound(const SwitchGraph& graph) {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                        boost::property<boost::edge_weight_t, Seconds>>
      both_ways(graph.switches());
  for (ChannelId channel = graph.first_between_switches(); channel < graph.channels(); ++channel)
    add_edge(graph.near_end(channel), graph.far_end(channel),
             std::max(graph.latency(channel), graph.latency(SwitchGraph::reverse(channel))), both_ways);
  std::vector<Seconds> distances(graph.switches());
  std::vector<boost::default_color_type> colours(graph.switches());
  boost::dijkstra_shortest_paths(both_ways, 0, boost::dummy_property_map(), distances.data(),
                                 get(boost::edge_weight, both_ways), get(boost::vertex_index, both_ways), std::less(),
                                 std::plus(), infinity, 0.0, boost::default_dijkstra_visitor(), colours.data());
  return 2 * std::ranges::max(distances);
}

/// Latencies as whole numbers. Those that are multiples of one unit stay so, which keeps their ties.
std::vector<Length> lengths_by_latency(const SwitchGraph& graph, Seconds unit) {
  // Each channel may be rounded up, and counts for at least 1.
  const double room = DistanceTable::longest - graph.switches();
  const Seconds finest = latency_bound(graph) / std::max(1.0, room);
  const Seconds step = unit > finest && finest > 0 ? unit / std::floor(unit / finest) : finest;
  std::vector<Length> lengths(graph.channels(), 1);
  for (ChannelId channel = 0; channel < graph.channels() && step > 0; ++channel)
    lengths[channel] =
        static_cast<Length>(std::clamp<double>(std::round(graph.latency(channel) / step), 1, DistanceTable::longest));
  return lengths;
}

std::unique_ptr<NamedTopology> graph_topology(const network::Parameters& parameters) {
  const auto settings = parameters.read<GraphSettings>();
  const auto graph = switch_graph(read_graph_file(settings), settings);
  std::vector<SwitchId> heights = search_order(*graph);
  if (const auto cut_off = std::ranges::find(heights, unreached); cut_off != heights.end())
    refuse("{}: {} is not connected to {}; add a link, or remove it", settings.file,
           excerpt(graph->name_of(static_cast<SwitchId>(cut_off - heights.begin()))),
           excerpt(graph->name_of(graph->switch_of(0))));
  // With the search's root on top, a graph that is a tree has no valley.
  for (SwitchId& height : heights) height = graph->switches() - height;
  std::vector<Length> lengths = settings.path_length == PathLength::latency
                                    ? lengths_by_latency(*graph, settings.link.latency)
                                    : std::vector<Length>(graph->channels(), 1);
  if (settings.ties == Ties::first) return std::make_unique<FirstFound>(graph, std::move(lengths), heights, false);
  return std::make_unique<IrregularTopology>(graph, std::move(lengths), heights, settings.ties == Ties::widest);
}

KeyErrors graph_errors(const network::Parameters& parameters) {
  if (parameters.topology.ties == Ties::random)
    return {{"topology.ties", "a graph takes `widest`, `spread` or `first`; `routing: ecmp` picks at random"}};
  if (parameters.read<GraphKeys>().file.empty()) return {{"topology.kind", "`graph` needs topology.file"}};
  return {};
}

/// htsim's topologies give the latencies of their switches.
Values defaults_in_file(const network::Parameters& parameters) {
  return format_of(parameters.read<GraphSettings>()) == GraphFormat::htsim ? Values{{"switch_delay", 0.0}} : Values{};
}

const Registration<TopologyKind> graph_kind({
    .name = "graph",
    .own_keys = declarations_of<GraphKeys>(),
    .shared_keys = {"topology.hosts_per_switch", "topology.ties"},
    .errors = graph_errors,
    .defaults_in_files = defaults_in_file,
    .files_read = [](const network::Parameters& parameters) { return graph_summary(parameters.read<GraphSettings>()); },
    .make = graph_topology,
});

}  // namespace
}  // namespace weft
