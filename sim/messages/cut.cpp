#include "sim/messages/cut.hpp"

#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/property_map/function_property_map.hpp>

#include "platforms/wiring.hpp"

namespace weft {

double least_flow_over(const std::vector<bool>& is_in_cut, const Fabric& fabric, const Demand& demand) {
  const Wiring& wiring = *fabric.wiring;
  const Wiring::Graph& graph = wiring.graph();
  const auto lengths = boost::make_function_property_map<Wiring::Graph::edge_descriptor>(
      [&](const auto& edge) { return is_in_cut[graph[edge].channel] ? 1 : 0; });
  std::vector<std::vector<Stream>> by_sender(fabric.nodes.size());
  for (const Stream& stream : demand.streams) by_sender[stream.from].push_back(stream);

  double flow = 0;
  std::vector<int> crossings(num_vertices(graph));
  for (NodeId from = 0; from < by_sender.size(); ++from) {
    boost::dijkstra_shortest_paths_no_color_map(graph, wiring.host_of(from),
                                                boost::weight_map(lengths).distance_map(crossings.data()));
    for (const Stream& stream : by_sender[from]) flow += stream.weight * crossings[wiring.host_of(stream.to)];
    for (const Demand::Block& block : demand.blocks) {
      if (from < block.first_sender || from >= block.first_sender + block.size) continue;
      for (NodeId to = block.first_receiver; to < block.first_receiver + block.size; ++to)
        flow += block.weight * crossings[wiring.host_of(to)];
    }
  }
  return flow;
}

}  // namespace weft
