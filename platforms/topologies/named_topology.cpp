#include "platforms/topologies/named_topology.hpp"

namespace weft {

Symmetry NamedTopology::symmetry_by_class(NodeId typical_hosts, bool is_rough) const {
  Symmetry result{{}, [this](ChannelId channel) { return graph->group_of(channel); }, is_rough};
  const std::uint64_t count = std::min(typical_hosts, graph->hosts());
  for (std::uint64_t i = 0; i < count; ++i)
    result.typical_hosts.push_back(static_cast<NodeId>(i * graph->hosts() / count));
  return result;
}

}  // namespace weft
