#include "workloads/collectives/plan.hpp"

#include <unordered_map>

#include <fmt/format.h>

namespace weft {

std::vector<Team> teams_of(std::span<const NodeId> hosts, Rank first, const ServerSettings& servers) {
  std::vector<Team> teams;
  std::unordered_map<NodeId, std::size_t> by_server;
  Rank rank = first;
  for (const NodeId host : hosts) {
    const auto [place, is_new] = by_server.try_emplace(servers.server_of(host), teams.size());
    Team& team = is_new ? teams.emplace_back() : teams[place->second];
    team.ranks.push_back(rank);
    if (const Rail own = servers.rail_of(host); std::ranges::count(team.nics, own, &Team::Nic::rail) == 0)
      for (std::uint32_t nic = 0; nic < servers.nics_of(host); ++nic)
        team.nics.push_back({static_cast<Rail>(own + nic), rank});
    ++rank;
  }
  return teams;
}

Rail CollectivePlan::rail_between(NodeId from, NodeId to) const {
  if (collective.kind != CollectiveKind::all_to_all) return own_nic;
  return static_cast<Rail>(servers.rail_of(to) + (from + to / servers.gpus) % servers.nics_of(to));
}

std::vector<Detail> CollectivePlan::choices() const {
  if (!is_chosen) return {};
  std::string name = algorithm_names.at(static_cast<std::size_t>(collective.algorithm));
  if (protocol != Protocol::none) name += fmt::format(", {}", protocol_names.at(static_cast<std::size_t>(protocol)));
  return {{tables::algorithm, name, "chosen", Unit::none, 1}};
}

std::string CollectivePlan::remark() const { return is_chosen ? "the library chooses " + choices().front().item : ""; }

CollectivePlan CollectivePlanner::plan(const std::vector<NodeId>& hosts) const {
  Footprint footprint{.nics = servers.nics};
  for (const Team& team : teams_of(std::span(hosts).first(each.ranks), 0, servers))
    footprint = {footprint.servers + 1, std::max(footprint.gpus, static_cast<Rank>(team.ranks.size())),
                 std::min(footprint.nics, static_cast<std::uint32_t>(team.nics.size()))};
  const bool is_mpi = each.algorithm == Algorithm::mpi;
  Collective collective = is_mpi ? Collective::as_in_mpi(each.kind, each.ranks, each.size) : each;
  const Method method =
      chosen_by_nccl(collective, protocol, footprint, {servers.link.bandwidth, nominal_nic, servers.reduces});
  collective.algorithm = method.algorithm;
  const Overheads overheads = method.overheads();
  const bool is_ring_of_streams = method.algorithm == Algorithm::ring && (servers.are_built() || each.has_root());
  const bool is_pipelined = method.protocol != Protocol::none || is_ring_of_streams ||
                            method.algorithm == Algorithm::tree || method.algorithm == Algorithm::in_network;
  return {collective,   servers,
          footprint,    method.protocol,
          overheads,    launch_time + overheads.start,
          is_pipelined, is_mpi || each.algorithm == Algorithm::nccl || !protocol};
}

}  // namespace weft
