#include "platforms/routings/server_flows.hpp"

#include <map>

namespace weft {
namespace {

constexpr double most_gpu_pairs = 4.2e6;

/// Nothing if they are too many.
std::optional<std::vector<Stream>> pairs_in(const Demand& demand) {
  double count = 0;
  for (const Demand::Block& block : demand.blocks) count += static_cast<double>(block.size) * block.size;
  if (count > most_gpu_pairs) return {};
  std::vector<Stream> pairs = demand.streams;
  for (const Demand::Block& block : demand.blocks)
    for (NodeId from = 0; from < block.size; ++from)
      for (NodeId to = 0; to < block.size; ++to)
        if (from != to || !block.skips_self)
          pairs.push_back({block.first_sender + from, block.first_receiver + to, block.weight});
  return pairs;
}

Way any_way(ChannelId channel) { return {channel, any_class}; }

/// `remote` is by GPU: what it exchanges with other servers.
void add_planes(Flows& whole, const Flows& between_nics, const Servers& servers,
                const std::vector<Demand::Totals>& remote) {
  const SwitchGraph& topology = servers.topology();
  std::map<ChannelId, std::vector<NodeId>> users;  // By a NIC's channel.
  std::map<ChannelId, double> totals;
  for (NodeId gpu = 0; gpu < remote.size(); ++gpu) {
    const ChannelId out = topology.injection(servers.nic_host(gpu));
    for (const auto& [channel, flow] :
         {std::pair{out, remote[gpu].sent}, std::pair{SwitchGraph::reverse(out), remote[gpu].received}}) {
      if (flow > 0) users[channel].push_back(gpu);
      totals[channel] += flow;
    }
  }
  for (std::uint32_t plane = 0; plane < servers.planes; ++plane) {
    const auto in_plane = [&](Way way) {
      way.channel += servers.first_channel(plane);
      return way;
    };
    for (const Flows::Step& step : between_nics.steps) {
      const double flow = step.flow / servers.planes;
      if (step.from.channel == no_channel) {
        for (const NodeId gpu : users[step.to.channel])
          whole.steps.push_back(
              {any_way(Servers::out_of(gpu)), in_plane(step.to), flow * remote[gpu].sent / totals[step.to.channel]});
      } else if (step.to.channel == no_channel) {
        for (const NodeId gpu : users[step.from.channel])
          whole.steps.push_back({in_plane(step.from), any_way(Servers::into(gpu)),
                                 flow * remote[gpu].received / totals[step.from.channel]});
      } else {
        whole.steps.push_back({in_plane(step.from), in_plane(step.to), flow});
      }
    }
  }
}

}  // namespace

std::optional<Flows> flows_among(const Servers& servers, const Demand& demand,
                                 const std::function<std::optional<Flows>(const Demand&)>& count) {
  const auto pairs = pairs_in(demand);
  if (!pairs) return {};
  std::map<std::pair<NodeId, NodeId>, double> local;
  std::vector<Demand::Totals> remote(servers.all_gpus());
  Demand among_nics;
  for (const auto& [from, to, weight] : *pairs) {
    if (weight == 0) continue;
    if (servers.server_of(from) == servers.server_of(to)) {
      local[{from, to}] += weight;
    } else {
      among_nics.streams.push_back({servers.nic_host(from), servers.nic_host(to), weight});
      remote[from].sent += weight;
      remote[to].received += weight;
    }
  }
  const auto between_nics = among_nics.streams.empty() ? Flows{} : count(among_nics);
  if (!between_nics) return {};

  Flows whole;
  const std::vector<Demand::Totals> totals = demand.totals(servers.all_gpus());
  for (NodeId gpu = 0; gpu < totals.size(); ++gpu) {
    if (totals[gpu].sent > 0) whole.steps.push_back({{}, any_way(Servers::out_of(gpu)), totals[gpu].sent});
    if (totals[gpu].received > 0) whole.steps.push_back({any_way(Servers::into(gpu)), {}, totals[gpu].received});
  }
  for (const auto& [ends, flow] : local)
    whole.steps.push_back({any_way(Servers::out_of(ends.first)), any_way(Servers::into(ends.second)), flow});
  add_planes(whole, *between_nics, servers, remote);
  return whole;
}

}  // namespace weft
