#include "workloads/ranks/program.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "workloads/ranks/placement_file.hpp"

namespace weft {

Program::Program(const network::Parameters& parameters, const Hosts& hosts)
    : settings(parameters.workload),
      servers(parameters.servers),
      has_neighbours_(std::ranges::count(hosts.is_taken, true) > 0) {
  for (NodeId host = 0; host < hosts.names.size(); ++host)
    if (!has_neighbours_ || !hosts.is_taken[host]) free_hosts_.push_back(host);
  if (!settings.is_packed() && !settings.is_spread() && !settings.is_placed_at_random())
    listed_hosts_ = read_placement(settings.placement, hosts.names, settings.ignored_columns);
}

std::unique_ptr<Application> Program::run_on(std::vector<NodeId> hosts, std::uint64_t seed) const {
  auto application = start(std::move(hosts));
  application->inside_host = servers.inside();
  application->seed = seed;
  return application;
}

KeyErrors Program::placement_errors(const char* key) const {
  if (ranks <= places()) return {};
  if (!listed_hosts_.empty())
    return {{"placement", fmt::format("places {} ranks, and the workload has {}", places(), ranks)}};
  if (has_neighbours_)
    return {{key, fmt::format("gives {} ranks, and the other jobs leave {}", ranks, count_of(places(), "host"))}};
  return {{key, fmt::format(
                    "gives {} ranks in all, and there are {} hosts; a file under `placement` can put several on a host",
                    ranks, places())}};
}

std::vector<std::string> Program::files_read() const {
  std::vector<std::string> lines;
  if (settings.reads_file()) {
    const Totals sums = totals();
    lines.push_back(fmt::format("{}: {}, and {} of {} in all{}", settings.file, count_of(ranks, "rank"),
                                count_of(static_cast<std::size_t>(sums.messages), "message"),
                                format_quantity(sums.bytes, Unit::bytes), remarks));
  }
  if (!listed_hosts_.empty())
    lines.push_back(fmt::format("{}: {} on {}", settings.placement, count_of(listed_hosts_.size(), "rank"),
                                count_of(std::set(listed_hosts_.begin(), listed_hosts_.end()).size(), "host")));
  return lines;
}

std::vector<NodeId> Program::spread_over_servers() const {
  // The hosts are taken by their places among the free ones of their servers.
  std::vector<std::vector<NodeId>> by_server;
  for (const NodeId host : free_hosts_) {
    if (by_server.empty() || servers.server_of(by_server.back().front()) != servers.server_of(host))
      by_server.emplace_back();
    by_server.back().push_back(host);
  }
  by_server.resize(std::min<std::size_t>(by_server.size(), ranks));
  std::vector<NodeId> hosts;
  for (std::size_t place = 0; hosts.size() < ranks; ++place) {
    std::erase_if(by_server, [&](const std::vector<NodeId>& free) { return free.size() <= place; });
    const std::size_t count = std::min<std::size_t>(by_server.size(), ranks - hosts.size());
    for (std::size_t i = 0; i < count; ++i)
      hosts.push_back(by_server[count == by_server.size() ? i : i * by_server.size() / count][place]);
  }
  std::ranges::sort(hosts);
  return hosts;
}

std::vector<NodeId> Program::placement(std::uint64_t seed) const {
  if (settings.is_spread()) return spread_over_servers();
  std::vector<NodeId> hosts = listed_hosts_.empty() ? free_hosts_ : listed_hosts_;
  Random random(seed, 1);
  for (std::size_t rank = 0; rank < ranks && settings.is_placed_at_random(); ++rank)
    std::swap(hosts[rank], hosts[rank + random.below(hosts.size() - rank)]);
  hosts.resize(ranks);
  return hosts;
}

std::vector<NodeId> Program::possible_hosts() const {
  std::vector<NodeId> hosts = has_chance() ? free_hosts_ : placement(0);
  std::ranges::sort(hosts);
  hosts.erase(std::ranges::unique(hosts).begin(), hosts.end());
  return hosts;
}

}  // namespace weft
