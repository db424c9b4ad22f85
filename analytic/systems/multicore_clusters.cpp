#include "analytic/systems/multicore_clusters.hpp"

#include <utility>

#include "analytic/messages/tree_distances.hpp"
#include "analytic/rules/store_and_forward_model.hpp"
#include "analytic/rules/wormhole_model.hpp"
#include "analytic/theory/queueing.hpp"
#include "platforms/systems/multicore_clusters.hpp"
#include "workloads/systems/multicore_clusters.hpp"

namespace weft::multicore_clusters {
namespace {

constexpr const char* store = "transfer";

Prediction published(const Parameters& parameters) {
  const ClusterShape& shape = parameters.shape;
  if (parameters.cores_per_node() > shape.clusters)
    return {.refusal = "with more cores per node than clusters, eq. 5 gives a negative share of messages that leave"};

  const auto nodes = static_cast<double>(shape.nodes());
  const auto cluster_cores = static_cast<double>(shape.nodes_per_cluster() * parameters.cores_per_node());
  // Hamid et al., eq. 5, which takes cores from a count of nodes.
  const Ratio leaving = (nodes - cluster_cores) / (nodes - 1);
  const double local_links = TreeDistances(shape.arity(), shape.levels).mean_links;
  const double global_links = TreeDistances(shape.arity(), shape.global_levels()).mean_links;

  const auto switch_hop = [&](const NetworkSpeeds& speeds) {
    return speeds.switch_latency + parameters.message_size / speeds.bandwidth;
  };
  const auto crossing = [&](const NetworkSpeeds& speeds, PerSecond source_rate, double links) {
    const Seconds node_hop = speeds.node_link_latency() + parameters.message_size / speeds.bandwidth;
    return LatencyTerms{.source_wait = md1_wait(source_rate, switch_hop(speeds)),
                        .transfer = 2 * node_hop + (links - 2) * switch_hop(speeds)};
  };
  MessageLatency latency{
      .internal = crossing(parameters.inner, parameters.rate * (1 - leaving), local_links),
      .external = crossing(parameters.outer, 2 * parameters.rate * leaving, local_links + global_links),
      .internal_share = 1 - leaving};
  latency.external.store_wait = 2 * md1_wait(cluster_cores * parameters.rate * leaving, switch_hop(parameters.outer));
  return latency.prediction(store);
}

Curve refined(const Parameters& parameters, const Fabric& fabric) {
  const Traffic load = traffic(parameters);
  FlowGraph graph(fabric, turns_of(parameters, fabric), &load);
  // With room for one, a message holds its channel until it starts on the next: it is a worm of one flit.
  if (parameters.buffer_packets == 1) return wormhole_model(std::move(graph), {1, parameters.message_size, 1}, store);
  return store_and_forward_model(std::move(graph), parameters.message_size, parameters.buffer_packets, store);
}

}  // namespace

Turns turns_of(const Parameters& parameters, const Fabric& fabric) {
  const CoreRouting routing(parameters, fabric);
  const Traffic by_core = traffic(parameters);
  Turns turns;
  add_stream_turns(turns, fabric, by_core);
  const double speed = by_core.speeds.front();
  if (speed == 0) return turns;
  const auto chips = static_cast<NodeId>(parameters.chips);
  const auto cores = static_cast<NodeId>(parameters.cores);
  const double per_neighbour = speed * by_core.inside_share / (by_core.cluster_size - 1);
  // What one chip sends over the trees, and as much it receives.
  const Flow remote =
      Flow{per_neighbour * (by_core.cluster_size - chips * cores), speed * (1 - by_core.inside_share)} * cores;

  std::vector<std::vector<ChannelId>> ports(parameters.shape.nodes());
  for (NodeId chip = 0; chip < ports.size() * chips; ++chip) {
    for (NodeId other = chip - chip % chips; other < chip - chip % chips + chips; ++other)
      turns.add_route(fabric.route(chip * cores, other * cores),
                      {.internal = per_neighbour * cores * (other == chip ? cores - 1 : cores)});
    Route way;
    routing.leave_chip(way, chip);
    ChannelId port = outside;
    for (const ChannelId channel : way) {
      turns.add(port, channel, remote);
      turns.add(channel, std::exchange(port, channel), remote);
    }
    ports[chip / chips].push_back(port);
  }
  const Traffic by_node{std::vector<double>(parameters.shape.clusters, remote.total() * chips),
                        static_cast<NodeId>(parameters.shape.nodes_per_cluster()), remote.internal / remote.total()};
  add_tree_turns(turns, ClusterTrees(parameters.shape), by_node, [&](NodeId node) { return ports[node]; });
  return turns;
}

std::vector<Model<Parameters>> models() {
  return {{"published", "The paper's formulas, with their errata", along(&Parameters::rate, published)},
          {"refined", "Follows the real routes, and counts each merge of traffic once", refined}};
}

}  // namespace weft::multicore_clusters
