#include "platforms/topologies/multi_cluster.hpp"

#include <cstdint>
#include <numeric>

#include <fmt/ranges.h>

#include "core/text.hpp"
#include "platforms/platform.hpp"

namespace weft {
namespace {

using Vertices = std::vector<VertexId>;

/// Adds a tree's switches and links above `leaves`, in the order of their numbers, and returns its roots.
Vertices add_tree(Platform& platform, const Tree& tree, const Vertices& leaves, const std::string& prefix,
                  const NetworkSpeeds& speeds, Seconds leaf_latency) {
  Vertices below = leaves;
  for (std::size_t level = 0; level < tree.levels(); ++level) {
    // A block of leaves has as many switches above it as its sub-blocks have links each.
    const std::size_t width = tree.block_size(level);
    const std::size_t width_below = level == 0 ? 1 : tree.block_size(level - 1);
    const std::size_t span = level + 1 < tree.levels() ? tree.block_size(level + 1) : tree.links_at(level);
    Vertices above;
    for (std::size_t link = 0; link < tree.links_at(level); ++link) {
      const std::size_t upper = link / span * width + link % width;
      if (upper == above.size())
        above.push_back(platform.add_router(fmt::format("{}-s{}-{}", prefix, level + 1, upper)));
      platform.join(below[link / width * width_below + link % width_below], above[upper],
                    platform.add_link({fmt::format("{}-l{}-{}", prefix, level + 1, link), speeds.bandwidth,
                                       level == 0 ? leaf_latency : speeds.switch_latency}));
    }
    below = std::move(above);
  }
  return below;
}

enum class Part { inner, outer, global };

/// Classifies the channels of one part's trees, from `next` on. Returns the channel after them.
ChannelId classify_part(Fabric& fabric, ChannelId next, const ClusterTrees& trees, Part part, const std::string& name) {
  const auto first_group = static_cast<std::uint32_t>(fabric.groups.size());
  const bool is_global = part == Part::global;
  const auto most = static_cast<std::uint32_t>(is_global ? trees.global_tree().levels() : trees.most_local_levels());
  for (std::uint32_t level = 1; level <= most; ++level) fabric.groups.push_back(fmt::format("{} up {}", name, level));
  for (std::uint32_t level = most; level > 0; --level) fabric.groups.push_back(fmt::format("{} down {}", name, level));
  for (NodeId cluster = 0; cluster < (is_global ? 1 : trees.clusters()); ++cluster) {
    const Tree& tree = is_global ? trees.global_tree() : trees.local_tree(cluster);
    const std::size_t levels = tree.levels();
    for (std::uint32_t level = 0; level < levels; ++level) {
      for (NodeId i = 0; i < tree.links_at(level); ++i) {
        Channel& up = fabric.channels[next++];
        up.group = first_group + level;
        up.into_store = up.into_gateway = part == Part::outer && level + 1 == levels;
        Channel& down = fabric.channels[next++];
        down.group = first_group + 2 * most - 1 - level;
        down.into_store = level == 0;
        down.into_gateway = part == Part::global && level == 0;
        down.single_feeder = part == Part::outer;
      }
    }
  }
  return next;
}

}  // namespace

MultiCluster::MultiCluster(const ClusterShape& shape, Names names, const NetworkSpeeds& inner,
                           const NetworkSpeeds& outer)
    : shape_(shape), trees_(shape), names_(std::move(names)), inner_(inner), outer_(outer) {}

Platform MultiCluster::platform() const { return trees_over_nodes(1); }

Platform MultiCluster::trees_over_nodes(std::size_t cores) const {
  Platform platform;
  platform.properties = {{"weft.routing", "d-mod-k"},
                         {"weft.clusters", std::to_string(shape_.clusters)},
                         {"weft.ports", std::to_string(shape_.ports)},
                         {"weft.levels", std::to_string(shape_.levels)}};
  if (!shape_.sizes.empty()) platform.properties["weft.sizes"] = fmt::format("{}", fmt::join(shape_.sizes, " "));
  for (std::size_t node = 0; node < trees_.nodes().nodes(); ++node) platform.add_host(node_name(node), cores);
  const auto add_local_tree = [&](NodeId cluster, const std::string& name, const NetworkSpeeds& speeds) {
    Vertices nodes(trees_.nodes().size(cluster));
    std::iota(nodes.begin(), nodes.end(), trees_.nodes().first(cluster));
    return add_tree(platform, trees_.local_tree(cluster), nodes, fmt::format("c{}-{}", cluster, lower_case(name)),
                    speeds, speeds.node_link_latency());
  };
  const NodeId clusters = trees_.clusters();
  for (NodeId cluster = 0; cluster < clusters; ++cluster) add_local_tree(cluster, names_.inner, inner_);
  if (clusters == 1) return platform;

  std::vector<Vertices> roots;
  Vertices gateways;
  for (NodeId cluster = 0; cluster < clusters; ++cluster) {
    roots.push_back(add_local_tree(cluster, names_.outer, outer_));
    gateways.push_back(platform.add_router(fmt::format("c{}-gateway", cluster)));
  }
  add_tree(platform, trees_.global_tree(), gateways, lower_case(names_.global), outer_, outer_.switch_latency);
  // The roots are part of the gateway.
  const LinkId wire =
      platform.add_link({"gateway-wire", boundless_bandwidth, 0, SharingPolicy::fat_pipe, LinkUse::inside_switch});
  for (NodeId cluster = 0; cluster < clusters; ++cluster)
    for (const VertexId root : roots[cluster]) platform.join(root, gateways[cluster], wire);
  return platform;
}

ChannelId MultiCluster::classify_trees(Fabric& fabric) const {
  // In the papers, a message keeps a channel busy for its latency too.
  for (Channel& channel : fabric.channels) channel.overhead = std::exchange(channel.delay, 0);
  fabric.groups.clear();
  const NodeId clusters = trees_.clusters();
  ChannelId next = classify_part(fabric, 0, trees_, Part::inner, names_.inner);
  if (clusters == 1) return next;
  next = classify_part(fabric, next, trees_, Part::outer, names_.outer);
  return classify_part(fabric, next, trees_, Part::global, names_.global);
}

std::string MultiCluster::node_name(std::size_t node) const {
  const NodeId cluster = trees_.nodes().cluster_of(static_cast<NodeId>(node));
  return fmt::format("c{}-n{}", cluster, node - trees_.nodes().first(cluster));
}

}  // namespace weft
