#include "analytic/messages/turns.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft {
namespace {

/// One tree, in which each leaf sends `weights[leaf]` times `draws[other]` times `unit` to every other leaf.
void add_crossings(Turns& turns, const Tree& tree, ChannelId first, const std::vector<double>& weights,
                   const std::vector<double>& draws, Flow unit) {
  const NodeId leaves = tree.leaves();
  const double total = std::reduce(weights.begin(), weights.end());
  for (std::size_t level = 0; level < tree.levels(); ++level) {
    const bool top = level + 1 == tree.levels();
    const NodeId size = tree.block_size(level);
    const NodeId parent_size = top ? leaves : tree.block_size(level + 1);
    std::vector<double> by_remainder(std::min(parent_size, leaves));
    for (NodeId to = 0; to < leaves; ++to) by_remainder[to % parent_size] += draws[to];
    for (NodeId block = 0; block < leaves; block += size) {
      const NodeId end = std::min(block + size, leaves);
      const NodeId parent = block - block % parent_size;
      const double weight = std::reduce(weights.begin() + block, weights.begin() + end);
      for (NodeId to = parent; to < std::min(parent + parent_size, leaves); ++to) {
        const ChannelId down = first + tree.down(level, to);
        if (to < block || to >= end)
          turns.add(first + tree.up(level, block, to), down, unit * (weight * draws[to]));
        else if (level > 0)
          turns.add(down, first + tree.down(level - 1, to), unit * ((total - weight) * draws[to]));
      }
      // Destinations with one remainder share their way up.
      for (NodeId remainder = 0; !top && remainder < std::min(parent_size, leaves); ++remainder) {
        const double beyond = by_remainder[remainder] - (parent + remainder < leaves ? draws[parent + remainder] : 0);
        turns.add(first + tree.up(level, block, remainder), first + tree.up(level + 1, block, remainder),
                  unit * (weight * beyond));
      }
    }
  }
}

/// How many of the first nodes leave this remainder.
NodeId with_remainder(NodeId nodes, NodeId remainder, NodeId divisor) {
  return nodes / divisor + (remainder < nodes % divisor ? 1 : 0);
}

/// A cluster's outer tree, where each node sends `sent` and receives `received`.
void add_outer_tree(Turns& turns, const ClusterTrees& trees, NodeId cluster, Flow sent, Flow received) {
  const Tree& tree = trees.local_tree(cluster);
  const Partition& nodes = trees.nodes();
  const ChannelId first = trees.outer(cluster);
  for (std::size_t level = 0; level < tree.levels(); ++level) {
    const bool top = level + 1 == tree.levels();
    const NodeId size = tree.block_size(level);
    const NodeId ways = top ? size : tree.block_size(level + 1);
    for (NodeId block = 0; block < tree.leaves(); block += size) {
      for (NodeId way = 0; way < ways; ++way) {
        const double destinations = with_remainder(nodes.nodes(), way, ways) +
                                    with_remainder(nodes.first(cluster), way, ways) -
                                    with_remainder(nodes.first(cluster + 1), way, ways);
        const ChannelId next = top ? trees.global() + trees.global_tree().up(0, cluster, 0)
                                   : first + tree.up_and_out(level + 1, block, way);
        turns.add(first + tree.up_and_out(level, block, way), next,
                  sent * (std::min(size, tree.leaves() - block) * destinations / (nodes.nodes() - tree.leaves())));
      }
    }
    for (NodeId node = 0; node < tree.leaves(); ++node)
      turns.add(top ? trees.global() + trees.global_tree().down(0, cluster) : first + tree.down(level + 1, node),
                first + tree.down(level, node), received);
  }
}

}  // namespace

void Turns::add_route(const Route& route, Flow flow) {
  ChannelId last = outside;
  for (const ChannelId channel : route) add(std::exchange(last, channel), channel, flow);
  add(last, outside, flow);
}

std::vector<Turn> Turns::sorted() const {
  std::vector<Turn> result;
  result.reserve(flows_.size());
  for (const auto& [key, flow] : flows_)
    result.push_back({static_cast<ChannelId>(key >> 32U), static_cast<ChannelId>(key), flow});
  std::ranges::sort(result, {}, [](const Turn& turn) { return std::uint64_t{turn.from} << 32U | turn.to; });
  return result;
}

std::vector<bool> Turns::used(std::size_t channels) const {
  std::vector<bool> result(channels);
  for (const Turn& turn : sorted())
    if (turn.to != outside) result[turn.to] = true;
  return result;
}

void for_each_flow(const Traffic& traffic, const std::function<void(NodeId from, NodeId to, Flow)>& visit) {
  const Partition& clusters = traffic.clusters;
  const auto follow = [&](NodeId from, NodeId to, double weight) {
    visit(from, to, clusters.are_together(from, to) ? Flow{.internal = weight} : Flow{.external = weight});
  };
  for (const auto& [from, to, weight] : traffic.streams) follow(from, to, weight);
  if (std::ranges::max(traffic.speeds) == 0) return;
  for (NodeId to = 0; to < traffic.senders(); ++to) {
    for (NodeId from = 0; from < traffic.senders(); ++from) {
      const NodeId cluster = clusters.cluster_of(from);
      const NodeId size = clusters.size(cluster);
      const Ratio inside = traffic.inside_shares[cluster];
      const Ratio share =
          clusters.cluster_of(to) == cluster ? inside / (size - 1) : (1 - inside) / (traffic.senders() - size);
      if (from != to) follow(from, to, traffic.speeds[cluster] * share);
    }
  }
}

void follow_routes(const Fabric& fabric, const Traffic& traffic, const RouteVisitor& visit) {
  Route route;
  for_each_flow(traffic, [&](NodeId from, NodeId to, Flow flow) {
    route.clear();
    fabric.routing->extend(route, from, to);
    visit(route, flow);
  });
}

void add_stream_turns(Turns& turns, const Fabric& fabric, const Traffic& traffic) {
  Traffic streams = traffic;
  std::ranges::fill(streams.speeds, 0);
  follow_routes(fabric, streams, [&](const Route& route, Flow flow) { turns.add_route(route, flow); });
}

Turns turns_by_routes(const Fabric& fabric, const Traffic& traffic) {
  Turns turns;
  follow_routes(fabric, traffic, [&](const Route& route, Flow flow) { turns.add_route(route, flow); });
  return turns;
}

void add_tree_turns(Turns& turns, const ClusterTrees& trees, const Traffic& traffic,
                    const std::function<std::vector<ChannelId>(NodeId)>& ports) {
  const Partition& nodes = trees.nodes();
  const auto attach_nodes = [&](NodeId cluster, ChannelId first, Flow sent, Flow received) {
    const Tree& tree = trees.local_tree(cluster);
    for (NodeId node = 0; node < tree.leaves(); ++node) {
      const auto shared_by = ports(nodes.first(cluster) + node);
      const Ratio share = 1 / static_cast<double>(shared_by.size());
      for (const ChannelId port : shared_by) {
        turns.add(port, first + tree.up(0, node, 0), sent * share);
        turns.add(first + tree.down(0, node), port, received * share);
      }
    }
  };
  for (NodeId cluster = 0; cluster < trees.clusters(); ++cluster) {
    const Flow sent{.internal = traffic.speeds[cluster] * traffic.inside_shares[cluster]};
    const std::vector<double> alike(nodes.size(cluster), 1);
    attach_nodes(cluster, trees.inner(cluster), sent, sent);
    add_crossings(turns, trees.local_tree(cluster), trees.inner(cluster), alike, alike,
                  sent * (1.0 / (nodes.size(cluster) - 1)));
  }
  if (trees.clusters() == 1 || traffic.inside_shares.front() == 1) return;

  // What a cluster of speed 1 sends to each node outside it. All are weighed against the first cluster.
  const auto to_each = [&](NodeId cluster) {
    return (1 - traffic.inside_shares[cluster]) * nodes.size(cluster) / (nodes.nodes() - nodes.size(cluster));
  };
  std::vector<double> weights;
  std::vector<double> sizes;
  for (NodeId cluster = 0; cluster < trees.clusters(); ++cluster) {
    weights.push_back(traffic.speeds[cluster] * (to_each(cluster) / to_each(0)));
    sizes.push_back(nodes.relative_size(cluster));
  }
  const double others = static_cast<double>(nodes.nodes() - nodes.size(0)) / nodes.size(0);
  const Flow leaving{.external = 1 - traffic.inside_shares.front()};
  const double all_weights = std::reduce(weights.begin(), weights.end());
  for (NodeId cluster = 0; cluster < trees.clusters(); ++cluster) {
    const Flow sent{.external = (1 - traffic.inside_shares[cluster]) * traffic.speeds[cluster]};
    const Flow received = leaving * ((all_weights - weights[cluster]) / others);
    attach_nodes(cluster, trees.outer(cluster), sent, received);
    add_outer_tree(turns, trees, cluster, sent, received);
  }
  add_crossings(turns, trees.global_tree(), trees.global(), weights, sizes, leaving * (nodes.size(0) / others));
}

}  // namespace weft
