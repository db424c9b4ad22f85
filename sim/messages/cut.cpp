#include "sim/messages/cut.hpp"

#include <algorithm>

#include <boost/graph/breadth_first_search.hpp>
#include <boost/range/algorithm/find_if.hpp>
#include <boost/range/iterator_range.hpp>

#include "platforms/wiring_graph.hpp"

namespace weft {
namespace {

std::vector<int> hops_from(SwitchId start, const WiringGraph& graph) {
  std::vector<int> hops(num_vertices(graph));
  std::vector<boost::default_color_type> colours(hops.size());
  const auto recorder = boost::make_bfs_visitor(boost::record_distances(hops.data(), boost::on_tree_edge()));
  boost::breadth_first_search(graph, start, boost::visitor(recorder).color_map(colours.data()));
  return hops;
}

}  // namespace

Cut cut_at(ChannelId channel, const Fabric& fabric, const Demand& demand) {
  const WiringGraph graph = boost_graph_of(*fabric.wiring);
  const auto all = boost::make_iterator_range(edges(graph));
  const auto own = *boost::find_if(all, [&](auto edge) { return graph[edge].channel == channel; });
  const std::vector<int> to_start = hops_from(graph[own].from, graph);
  const std::vector<int> to_end = hops_from(graph[own].to, graph);
  const auto is_inside = [&](SwitchId at) { return to_start[at] < to_end[at]; };
  const auto has_host = [&](NodeId node) { return is_inside(fabric.wiring->host_of(node)); };
  const auto hosts_among = [&](NodeId first, NodeId count) {
    const auto nodes = fabric.wiring->hosts().begin() + first;
    return static_cast<double>(std::count_if(nodes, nodes + count, is_inside));
  };

  Cut cut;
  for (const auto edge : all)
    if (is_inside(graph[edge].from) && !is_inside(graph[edge].to)) cut.channels.push_back(graph[edge].channel);
  for (const Stream& stream : demand.streams)
    if (has_host(stream.from) && !has_host(stream.to)) cut.flow += stream.weight;
  for (const Demand::Block& block : demand.blocks)
    cut.flow += block.weight * hosts_among(block.first_sender, block.size) *
                (block.size - hosts_among(block.first_receiver, block.size));
  return cut;
}

}  // namespace weft
