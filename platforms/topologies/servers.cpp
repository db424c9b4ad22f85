#include "platforms/topologies/servers.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"

namespace weft {

Servers::Servers(const ServerSettings& settings, const SwitchGraph& topology, std::optional<std::size_t> hosts_per_rail)
    : ServerSettings(settings),
      topology_(&topology),
      hosts_per_rail_(static_cast<NodeId>(hosts_per_rail.value_or(0))),
      servers_(static_cast<NodeId>(count.value_or(hosts_per_rail.value_or(std::max(1U, topology.hosts() / nics))))) {
  const char* key = count ? "servers" : "server.gpus";
  if (all_nics() > topology.hosts())
    throw InputError(key, fmt::format("needs {} host ports for its NICs, and the topology has {}; enlarge that, or "
                                      "take `topology.kind: rails`, which grows with the servers",
                                      all_nics(), topology.hosts()));
  for (const KeyError& error : count_errors(key, static_cast<double>(servers_) * gpus, 0))
    throw InputError(key, error.reason);
  const auto cables = static_cast<double>(planes * topology.cables());
  if (planes > 1 && cables > most_named_cables)
    throw InputError("topology.planes",
                     fmt::format("gives {:.0f} links, and the limit is {:.0f}", cables, most_named_cables));
}

SwitchGraph Servers::graph() const {
  SwitchGraph whole;
  for (NodeId server = 0; server < servers_; ++server) whole.add_switch(fmt::format("server {}", server));
  for (NodeId gpu = 0; gpu < all_gpus(); ++gpu) whole.add_host(server_of(gpu), link);
  for (std::uint32_t plane = 0; plane < planes; ++plane) add_plane(whole, plane);
  return whole;
}

void Servers::add_plane(SwitchGraph& graph, std::uint32_t plane) const {
  const std::string suffix = planes > 1 ? fmt::format(", plane {}", plane) : "";
  const SwitchId first = graph.switches();
  for (SwitchId at = 0; at < topology_->switches(); ++at) graph.add_switch(topology_->name_of(at) + suffix);

  constexpr NodeId no_nic = ~NodeId{0};
  std::vector<NodeId> nic_on(topology_->first_between_switches() / 2, no_nic);  // By cable.
  for (NodeId nic = 0; nic < all_nics(); ++nic)
    nic_on[topology_->injection(nic_host(nic / nics * gpus, static_cast<Rail>(nic % nics))) / 2] = nic;

  for (ChannelId channel = 0; channel < topology_->channels(); channel += 2) {
    SwitchGraph::Direction there = topology_->direction(channel);
    SwitchGraph::Direction back = topology_->direction(SwitchGraph::reverse(channel));
    SwitchId start = first + topology_->near_end(channel);
    bool is_used = !topology_->is_removed(channel);
    if (!topology_->joins_switches(channel)) {
      const NodeId nic = nic_on[channel / 2];
      is_used = nic != no_nic;
      if (is_used) start = nic / nics;
      const std::string name = is_used ? fmt::format("server {} NIC {}", start, nic % nics) : "free port";
      there = {name + " out", "NIC out", {there.speed.bandwidth / planes, there.speed.latency, there.speed.loss}};
      back = {name + " in", "NIC in", {back.speed.bandwidth / planes, back.speed.latency, back.speed.loss}};
    }
    there.name += suffix;
    back.name += suffix;
    const ChannelId added = graph.add_cable(start, first + topology_->far_end(channel), there, back);
    if (!is_used) graph.remove_cable(added);
  }
}

}  // namespace weft
