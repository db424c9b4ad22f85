#include "platforms/routings/shortest_paths.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/property_map/function_property_map.hpp>

#include "platforms/wiring_graph.hpp"

namespace weft {
namespace {

/// The delay of a millimetre of fibre, which settles ties.
constexpr Seconds hop_penalty = 5e-12;

class ShortestPaths : public FixedRouting {
 public:
  explicit ShortestPaths(const Fabric& fabric) : nodes_(fabric.nodes.size()), last_hops_(nodes_ * nodes_) {
    using Edge = WiringGraph::edge_descriptor;
    const WiringGraph graph = boost_graph_of(*fabric.wiring);
    const auto delays = boost::make_function_property_map<Edge>(
        [&](Edge edge) { return fabric.channels[graph[edge].channel].delay + hop_penalty; });
    std::vector<Edge> arrivals(nodes_);
    std::vector<Seconds> distances(nodes_);
    for (NodeId from = 0; from < nodes_; ++from) {
      const auto visitor = make_dijkstra_visitor(record_edge_predecessors(arrivals.data(), boost::on_edge_relaxed()));
      dijkstra_shortest_paths_no_color_map(graph, from,
                                           boost::weight_map(delays).distance_map(distances.data()).visitor(visitor));
      for (std::size_t to = 0; to < nodes_; ++to)
        if (to != from) last_hops_[from * nodes_ + to] = {graph[arrivals[to]].channel, graph[arrivals[to]].from};
    }
  }

  void extend(Route& route, NodeId from, NodeId to) const override {
    const auto start = static_cast<std::ptrdiff_t>(route.size());
    for (; to != from; to = last_hops_[from * nodes_ + to].start)
      route.push_back(last_hops_[from * nodes_ + to].channel);
    std::reverse(route.begin() + start, route.end());
  }

  [[nodiscard]] std::size_t most_hops() const override { return nodes_ - 1; }

 private:
  struct Hop {
    ChannelId channel;
    NodeId start;
  };

  std::size_t nodes_;
  std::vector<Hop> last_hops_;
};

using Tour = std::vector<NodeId>;
using Distances = std::vector<std::vector<Seconds>>;

Tour nearest_first(Tour tour, const Distances& distance) {
  for (auto next = tour.begin() + 1; next != tour.end(); ++next)
    std::iter_swap(
        next, std::ranges::min_element(next, tour.end(), {}, [&](NodeId node) { return distance[next[-1]][node]; }));
  return tour;
}

/// 2-opt: turns a stretch around while that shortens the tour.
Tour untangled(Tour tour, const Distances& distance) {
  for (bool improved = true; std::exchange(improved, false);) {
    for (auto first = tour.begin() + 1; first != tour.end(); ++first) {
      for (auto last = first + 1; last != tour.end(); ++last) {
        const NodeId after = last + 1 == tour.end() ? tour.front() : last[1];
        if (distance[first[-1]][*last] + distance[*first][after] >=
            (1 - 1e-9) * (distance[first[-1]][*first] + distance[*last][after]))
          continue;
        std::reverse(first, last + 1);
        improved = true;
      }
    }
  }
  return tour;
}

}  // namespace

std::shared_ptr<const Routing> shortest_paths(const Fabric& fabric) { return std::make_shared<ShortestPaths>(fabric); }

std::vector<NodeId> short_tour(const Fabric& fabric, Seconds per_hop) {
  Tour by_number(fabric.nodes.size());
  std::iota(by_number.begin(), by_number.end(), 0);
  Distances distance(by_number.size(), std::vector<Seconds>(by_number.size()));
  for (const NodeId from : by_number)
    for (NodeId to = 0; to < from; ++to)
      for (const ChannelId channel : fabric.route(from, to))
        distance[to][from] = distance[from][to] += fabric.channels[channel].delay + per_hop;
  const auto length = [&](const Tour& tour) {
    Seconds sum = 0;
    for (std::size_t i = 0; i < tour.size(); ++i) sum += distance[tour[i]][tour[(i + 1) % tour.size()]];
    return sum;
  };
  Tour plain = untangled(by_number, distance);
  Tour greedy = untangled(nearest_first(by_number, distance), distance);
  return length(greedy) < (1 - 1e-9) * length(plain) ? greedy : plain;
}

}  // namespace weft
