#include "platforms/topologies/named_topology.hpp"

#include "core/errors.hpp"

namespace weft {

Symmetry NamedTopology::symmetry_by_class(NodeId typical_hosts, bool is_rough) const {
  Symmetry result{{}, [this](ChannelId channel) { return graph->group_of(channel); }, is_rough};
  const std::uint64_t count = std::min(typical_hosts, graph->hosts());
  for (std::uint64_t i = 0; i < count; ++i)
    result.typical_hosts.push_back(static_cast<NodeId>(i * graph->hosts() / count));
  return result;
}

namespace {

std::unique_ptr<NamedTopology> whole_topology(const TopologySettings& settings) {
  switch (settings.kind.value()) {
    case TopologyKind::fat_tree: return fat_tree_topology(settings);
    case TopologyKind::dragonfly: return dragonfly_topology(settings);
    case TopologyKind::graph: return graph_topology(settings);
    default: return grid_topology(settings);
  }
}

}  // namespace

std::unique_ptr<NamedTopology> named_topology(const TopologySettings& settings) {
  auto whole = whole_topology(settings);
  if (settings.failed_links == 0) return whole;
  try {
    return with_failures(std::move(whole), settings);
  } catch (const Misfit&) {
    throw;
  } catch (const InputError& error) {
    throw Misfit("failures.links", error.what());
  }
}

}  // namespace weft
