#include "workloads/ranks/program.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "workloads/ranks/placement_file.hpp"

namespace weft {

Program::Program(const network::Parameters& parameters, const Hosts& hosts)
    : settings(parameters.workload), servers(parameters.servers), hosts_(hosts.names.size()) {
  if (!settings.is_packed() && !settings.is_spread() && !settings.is_placed_at_random())
    listed_hosts_ = read_placement(settings.placement, hosts.names, settings.ignored_columns);
}

std::unique_ptr<Application> Program::run_on(std::vector<NodeId> hosts) const {
  auto application = start(std::move(hosts));
  application->inside_host = servers.inside();
  return application;
}

KeyErrors Program::placement_errors(const char* key) const {
  if (ranks <= places()) return {};
  if (!listed_hosts_.empty())
    return {{"placement", fmt::format("places {} ranks, and the workload has {}", places(), ranks)}};
  return {{key, fmt::format(
                    "gives {} ranks in all, and there are {} hosts; a file under `placement` can put several on a host",
                    ranks, hosts_)}};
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
  std::vector<NodeId> taken(std::min<std::size_t>(hosts_ / servers.gpus, ranks));
  std::vector<NodeId> hosts;
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    const auto server = static_cast<NodeId>(rank * taken.size() / ranks);
    hosts.push_back(server * servers.gpus + taken[server]++);
  }
  return hosts;
}

std::vector<NodeId> Program::placement(std::uint64_t seed) const {
  if (settings.is_spread()) return spread_over_servers();
  std::vector<NodeId> hosts = listed_hosts_;
  if (hosts.empty()) {
    hosts.resize(hosts_);
    std::iota(hosts.begin(), hosts.end(), 0);
  }
  Random random(seed, 1);
  for (std::size_t rank = 0; rank < ranks && settings.is_placed_at_random(); ++rank)
    std::swap(hosts[rank], hosts[rank + random.below(hosts.size() - rank)]);
  hosts.resize(ranks);
  return hosts;
}

std::vector<NodeId> Program::possible_hosts() const {
  std::vector<NodeId> hosts = placement(0);
  if (settings.is_placed_at_random()) {
    hosts.resize(hosts_);
    std::iota(hosts.begin(), hosts.end(), 0);
  }
  std::ranges::sort(hosts);
  hosts.erase(std::ranges::unique(hosts).begin(), hosts.end());
  return hosts;
}

}  // namespace weft
