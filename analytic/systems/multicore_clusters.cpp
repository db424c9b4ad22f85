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
  if (!shape.sizes.empty()) return {.refusal = only_full_trees};
  if (parameters.cores_per_node() > shape.clusters)
    return {.refusal = "with more cores per node than clusters, eq. 5 gives a negative share of messages that leave"};

  const auto nodes = static_cast<double>(shape.nodes());
  const auto cluster_cores = static_cast<double>(shape.full_size() * parameters.cores_per_node());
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

/// What a core gets from other clusters, over what it sends to them.
double from_outside_over_sent(const Traffic& traffic, NodeId own) {
  const auto to_each = [&](NodeId cluster) {
    const NodeId size = traffic.clusters.size(cluster);
    return (1 - traffic.inside_shares[cluster]) * size / (traffic.senders() - size);
  };
  if (to_each(own) == 0) return 1;
  double sum = 0;
  for (NodeId other = 0; other < traffic.clusters.count(); ++other)
    sum += other == own ? 0 : to_each(other) / to_each(own);
  return sum * traffic.clusters.size(own) / (traffic.senders() - traffic.clusters.size(own));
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
  const ClusterTrees trees(parameters.shape);
  Traffic by_node{{}, trees.nodes(), {}};
  std::vector<std::vector<ChannelId>> ports(trees.nodes().nodes());
  for (NodeId cluster = 0; cluster < trees.clusters(); ++cluster) {
    const NodeId size = by_core.clusters.size(cluster);
    const Ratio inside = by_core.inside_shares[cluster];
    const double per_neighbour = speed * inside / (size - 1);
    const Flow sent = Flow{per_neighbour * (size - chips * cores), speed * (1 - inside)} * cores;
    const Flow received{sent.internal, sent.external * from_outside_over_sent(by_core, cluster)};
    by_node.speeds.push_back(sent.total() * chips);
    by_node.inside_shares.push_back(sent.internal / sent.total());
    for (NodeId chip = trees.nodes().first(cluster) * chips; chip < trees.nodes().first(cluster + 1) * chips; ++chip) {
      for (NodeId other = chip - chip % chips; other < chip - chip % chips + chips; ++other)
        turns.add_route(fabric.route(chip * cores, other * cores),
                        {.internal = per_neighbour * cores * (other == chip ? cores - 1 : cores)});
      Route way;
      routing.leave_chip(way, chip);
      ChannelId port = outside;
      for (const ChannelId channel : way) {
        turns.add(port, channel, sent);
        turns.add(channel, std::exchange(port, channel), received);
      }
      ports[chip / chips].push_back(port);
    }
  }
  add_tree_turns(turns, trees, by_node, [&](NodeId node) { return ports[node]; });
  return turns;
}

std::vector<Model<Parameters>> models() {
  return {{"published", "The paper's formulas, with their errata", along(&Parameters::rate, published)},
          {"refined", "Follows the real routes, and counts each merge of traffic once", refined}};
}

}  // namespace weft::multicore_clusters
