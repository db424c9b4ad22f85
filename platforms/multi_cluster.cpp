#include "platforms/multi_cluster.hpp"

#include <numeric>

#include <fmt/format.h>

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

/// Adds the channels of `copies` equal trees, whose links come next in the platform.
void add_channels(Fabric& fabric, const Platform& platform, const Tree& tree, std::size_t copies, Part part,
                  const std::string& name) {
  const auto first_group = static_cast<std::uint32_t>(fabric.groups.size());
  const auto levels = static_cast<std::uint32_t>(tree.levels());
  for (std::uint32_t level = 1; level <= levels; ++level) fabric.groups.push_back(fmt::format("{} up {}", name, level));
  for (std::uint32_t level = levels; level > 0; --level)
    fabric.groups.push_back(fmt::format("{} down {}", name, level));
  for (std::size_t copy = 0; copy < copies; ++copy) {
    for (std::uint32_t level = 0; level < levels; ++level) {
      const bool top = level + 1 == levels;
      for (NodeId i = 0; i < tree.links_at(level); ++i) {
        const Link& link = platform.links[fabric.channels.size() / 2];
        fabric.channels.push_back({.name = link.name + "_UP",
                                   .group = first_group + level,
                                   .bandwidth = link.bandwidth,
                                   .overhead = link.latency,
                                   .into_store = part == Part::outer && top,
                                   .into_gateway = part == Part::outer && top});
        fabric.channels.push_back({.name = link.name + "_DOWN",
                                   .group = first_group + 2 * levels - 1 - level,
                                   .bandwidth = link.bandwidth,
                                   .overhead = link.latency,
                                   .into_store = level == 0,
                                   .into_gateway = part == Part::global && level == 0,
                                   .single_feeder = part == Part::outer});
      }
    }
  }
}

}  // namespace

MultiCluster::MultiCluster(const ClusterShape& shape)
    : shape_(shape),
      local_(shape.arity(), shape.levels, shape.nodes_per_cluster()),
      global_(shape.arity(), shape.global_levels(), shape.clusters) {}

void MultiCluster::extend(Route& route, NodeId from, NodeId to) const {
  const NodeId size = local_.leaves();
  const NodeId home = from / size;
  const NodeId away = to / size;
  from %= size;
  to %= size;
  if (home == away) {
    local_.cross(route, inner(home), from, to);
  } else {
    local_.climb(route, outer(home), local_.levels(), from, to);
    global_.cross(route, global(), home, away);
    local_.descend(route, outer(away), local_.levels(), to);
  }
}

void MultiCluster::lay_out(Platform& platform, const Names& names, const NetworkSpeeds& inner,
                           const NetworkSpeeds& outer) const {
  platform.properties.insert({{"weft.routing", "d-mod-k"},
                              {"weft.clusters", std::to_string(shape_.clusters)},
                              {"weft.ports", std::to_string(shape_.ports)},
                              {"weft.levels", std::to_string(shape_.levels)}});
  const auto add_local_tree = [&](NodeId cluster, const std::string& name, const NetworkSpeeds& speeds) {
    Vertices nodes(local_.leaves());
    std::iota(nodes.begin(), nodes.end(), cluster * nodes.size());
    return add_tree(platform, local_, nodes, fmt::format("c{}-{}", cluster, lower_case(name)), speeds,
                    speeds.node_link_latency());
  };
  for (NodeId cluster = 0; cluster < clusters(); ++cluster) add_local_tree(cluster, names.inner, inner);
  if (clusters() == 1) return;

  std::vector<Vertices> roots;
  Vertices gateways;
  for (NodeId cluster = 0; cluster < clusters(); ++cluster) {
    roots.push_back(add_local_tree(cluster, names.outer, outer));
    gateways.push_back(platform.add_router(fmt::format("c{}-gateway", cluster)));
  }
  add_tree(platform, global_, gateways, lower_case(names.global), outer, outer.switch_latency);
  // The roots are part of the gateway. SimGrid needs a link between them all the same.
  const LinkId wire = platform.add_link({"gateway-wire", boundless_bandwidth, 0, Sharing::fat_pipe});
  for (NodeId cluster = 0; cluster < clusters(); ++cluster)
    for (const VertexId root : roots[cluster]) platform.join(root, gateways[cluster], wire);
}

Fabric MultiCluster::channels_of(const Platform& platform, const Names& names) const {
  Fabric fabric;
  fabric.channels.reserve(2 * platform.links.size());
  add_channels(fabric, platform, local_, clusters(), Part::inner, names.inner);
  if (clusters() > 1) {
    add_channels(fabric, platform, local_, clusters(), Part::outer, names.outer);
    add_channels(fabric, platform, global_, 1, Part::global, names.global);
  }
  return fabric;
}

std::string node_name(const ClusterShape& shape, std::size_t node) {
  return fmt::format("c{}-n{}", node / shape.nodes_per_cluster(), node % shape.nodes_per_cluster());
}

}  // namespace weft
