#include "analytic/messages/cuts.hpp"

#include <map>

#include "platforms/topologies/named_topology.hpp"

namespace weft {

Cut narrowest_cut(const Fabric& fabric, const Traffic& traffic, const Flows& flows) {
  const SwitchGraph& graph = *fabric.topology->graph;
  const std::vector<double> mean_flows = flows.by_channel(graph.channels());
  const double between_two = traffic.total() / graph.hosts() / (graph.hosts() - (traffic.to_self ? 0 : 1));

  struct Exit {
    ChannelId channel = no_channel;
    BytesPerSecond bandwidth = 0;
  };
  struct Level {
    double flow = 0;
    double switches = 0;
  };
  std::vector<Exit> exits(graph.switches());
  std::map<std::uint32_t, Level> levels;  // By the class of the channels that lead up from it.
  for (SwitchId at = 0; at < graph.switches(); ++at) {
    double flow = 0;
    for (const ChannelId channel : graph.outputs(at)) {
      // A tree's switches are numbered level by level.
      if (graph.hosts_on(at).empty() && graph.far_end(channel) < at) continue;
      exits[at] = {channel, exits[at].bandwidth + fabric.channels[channel].bandwidth};
      flow += mean_flows[channel];
    }
    if (exits[at].channel == no_channel) continue;
    Level& level = levels[graph.group_of(exits[at].channel)];
    level = {level.flow + flow, level.switches + 1};
  }

  Cut narrowest;
  for (SwitchId at = 0; at < graph.switches(); ++at) {
    const auto [channel, bandwidth] = exits[at];
    if (channel == no_channel) continue;
    const Level& level = levels.at(graph.group_of(channel));
    const auto hosts = static_cast<double>(graph.hosts_on(at).size());
    // The switches below cannot tell that this one has lost links, and send it its full share.
    const double flow = hosts > 0 ? between_two * hosts * (graph.hosts() - hosts) : level.flow / level.switches;
    if (flow / bandwidth > narrowest.flow_per_bandwidth) narrowest = {channel, flow / bandwidth};
  }
  return narrowest;
}

}  // namespace weft
