#include "analytic/messages/turns.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace weft {
namespace {

/// One tree, in which each leaf sends `weights[leaf]` times `unit` to every other leaf.
void add_crossings(Turns& turns, const Tree& tree, ChannelId first, const std::vector<double>& weights, Flow unit) {
  const NodeId leaves = tree.leaves();
  const double total = std::reduce(weights.begin(), weights.end());
  for (std::size_t level = 0; level < tree.levels(); ++level) {
    const bool top = level + 1 == tree.levels();
    const NodeId size = tree.block_size(level);
    const NodeId parent_size = top ? leaves : tree.block_size(level + 1);
    for (NodeId block = 0; block < leaves; block += size) {
      const NodeId end = std::min(block + size, leaves);
      const NodeId parent = block - block % parent_size;
      const double weight = std::reduce(weights.begin() + block, weights.begin() + end);
      for (NodeId to = parent; to < std::min(parent + parent_size, leaves); ++to) {
        const ChannelId down = first + tree.down(level, to);
        if (to < block || to >= end)
          turns.add(first + tree.up(level, block, to), down, unit * weight);
        else if (level > 0)
          turns.add(down, first + tree.down(level - 1, to), unit * (total - weight));
      }
      // Destinations with one remainder share their way up.
      for (NodeId remainder = 0; !top && remainder < std::min(parent_size, leaves); ++remainder) {
        const NodeId beyond = (leaves - remainder - 1) / parent_size + (parent + remainder < leaves ? 0 : 1);
        turns.add(first + tree.up(level, block, remainder), first + tree.up(level + 1, block, remainder),
                  unit * (weight * beyond));
      }
    }
  }
}

/// A cluster's outer tree, where each node sends `sent` and receives `received`.
void add_outer_tree(Turns& turns, const ClusterTrees& trees, NodeId cluster, Flow sent, Flow received) {
  const Tree& tree = trees.local_tree();
  const ChannelId first = trees.outer(cluster);
  const std::size_t top = tree.levels() - 1;
  for (NodeId node = 0; node < tree.leaves(); ++node) {
    turns.add(first + tree.up(top, node, node), trees.global() + trees.global_tree().up(0, cluster, 0), sent);
    turns.add(trees.global() + trees.global_tree().down(0, cluster), first + tree.down(top, node), received);
    for (std::size_t level = 0; level < top; ++level) {
      const NodeId size = tree.block_size(level);
      const NodeId ways = tree.block_size(level + 1) / size;
      for (NodeId way = 0; way < ways; ++way)
        turns.add(first + tree.up(level, node, node), first + tree.up(level + 1, node, node % size + way * size),
                  sent * (1.0 / ways));
      turns.add(first + tree.down(level + 1, node), first + tree.down(level, node), received);
    }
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
  const NodeId size = traffic.cluster_size;
  const auto follow = [&](NodeId from, NodeId to, double weight) {
    visit(from, to, from / size == to / size ? Flow{.internal = weight} : Flow{.external = weight});
  };
  for (const auto& [from, to, weight] : traffic.streams) follow(from, to, weight);
  if (std::ranges::max(traffic.speeds) == 0) return;
  for (NodeId to = 0; to < traffic.senders(); ++to) {
    for (NodeId from = 0; from < traffic.senders(); ++from) {
      const Ratio share = from / size == to / size ? traffic.inside_share / (size - 1)
                                                   : (1 - traffic.inside_share) / (traffic.senders() - size);
      if (from != to) follow(from, to, traffic.speeds[from / size] * share);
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
  const Tree& tree = trees.local_tree();
  const NodeId size = tree.leaves();
  const auto attach_nodes = [&](NodeId cluster, ChannelId first, Flow sent, Flow received) {
    for (NodeId node = 0; node < size; ++node) {
      const auto shared_by = ports(cluster * size + node);
      const Ratio share = 1 / static_cast<double>(shared_by.size());
      for (const ChannelId port : shared_by) {
        turns.add(port, first + tree.up(0, node, 0), sent * share);
        turns.add(first + tree.down(0, node), port, received * share);
      }
    }
  };
  for (NodeId cluster = 0; cluster < trees.clusters(); ++cluster) {
    const Flow sent{.internal = traffic.speeds[cluster] * traffic.inside_share};
    attach_nodes(cluster, trees.inner(cluster), sent, sent);
    add_crossings(turns, tree, trees.inner(cluster), std::vector<double>(size, 1), sent * (1.0 / (size - 1)));
  }
  if (trees.clusters() == 1) return;

  const double others = trees.clusters() - 1;
  const Flow leaving{.external = 1 - traffic.inside_share};
  const double all_speeds = std::reduce(traffic.speeds.begin(), traffic.speeds.end());
  for (NodeId cluster = 0; cluster < trees.clusters(); ++cluster) {
    const Flow sent = leaving * traffic.speeds[cluster];
    const Flow received = leaving * ((all_speeds - traffic.speeds[cluster]) / others);
    attach_nodes(cluster, trees.outer(cluster), sent, received);
    add_outer_tree(turns, trees, cluster, sent, received);
  }
  add_crossings(turns, trees.global_tree(), trees.global(), traffic.speeds, leaving * (size / others));
}

}  // namespace weft
