#include "platforms/systems/network.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include <fnmatch.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/route_table.hpp"

namespace weft::network {
namespace {

/// Every route is written out, which takes the square of the hosts.
constexpr std::size_t most_hosts = 8192;

std::vector<std::size_t> hosts_matching(const std::string& typed, const Directory& platform) {
  std::istringstream words(typed.empty() ? "*" : replaced(typed, ",", " "));
  std::vector<bool> chosen(platform.hosts.size());
  for (std::string pattern; words >> pattern;) {
    bool found = false;
    for (std::size_t host = 0; host < chosen.size(); ++host)
      if (fnmatch(pattern.c_str(), platform.hosts[host].name.c_str(), FNM_CASEFOLD) == 0) chosen[host] = found = true;
    if (!found && !chosen.empty())
      refuse("hosts: {} matches no host; it takes *, ? and [0-3] as a shell does, and the first host is {}",
             excerpt(pattern), platform.hosts.front().name);
  }
  std::vector<std::size_t> hosts;
  for (std::size_t host = 0; host < chosen.size(); ++host)
    if (chosen[host]) hosts.push_back(host);
  return hosts;
}

/// By host: 0 for those of the sender's own zone, and 1 for others. Where all share one zone, the links on the way.
std::vector<std::size_t> distances_from(NodeId from, const Fabric& fabric) {
  const bool has_zones = std::ranges::adjacent_find(fabric.zones, std::not_equal_to()) != fabric.zones.end();
  std::vector<std::size_t> distances;
  for (NodeId to = 0; to < fabric.nodes.size(); ++to) {
    const std::size_t zones_apart = fabric.zones[to] == fabric.zones[from] ? 0 : 1;
    distances.push_back(has_zones ? zones_apart : fabric.route(from, to).size());
  }
  return distances;
}

/// Each host sends `share` to its nearest, and the rest to the others. One with no others sends all to its nearest.
std::vector<Stream> local_streams(const Fabric& fabric, Ratio share) {
  std::vector<Stream> streams;
  for (NodeId from = 0; from < fabric.nodes.size(); ++from) {
    std::vector<std::size_t> distances = distances_from(from, fabric);
    distances[from] = ~std::size_t{0};
    const std::size_t least = std::ranges::min(distances);
    const auto near = static_cast<double>(std::ranges::count(distances, least));
    const double far = static_cast<double>(distances.size()) - 1 - near;
    for (NodeId to = 0; to < distances.size(); ++to) {
      const double weight = distances[to] == least ? (far > 0 ? share : 1) / near : (1 - share) / far;
      if (to != from && weight > 0) streams.push_back({from, to, weight});
    }
  }
  return streams;
}

}  // namespace

Fabric survey(const Parameters& parameters, const Directory& platform) {
  const std::vector<std::size_t> hosts = hosts_matching(parameters.hosts, platform);
  const std::string count = fmt::format("has {} host{}{}", hosts.size(), hosts.size() == 1 ? "" : "s",
                                        parameters.hosts.empty() ? "" : " under `hosts`");
  if (hosts.size() < 2) refuse("{}, and messages need at least 2", count);
  if (hosts.size() > most_hosts) refuse("{}, and the limit is {}; pick some with `hosts`", count, most_hosts);
  return fabric_between(platform, hosts);
}

Objections misfits(const Parameters& parameters, const Fabric& fabric) {
  Objections found = parameters.traffic.objections(fabric.nodes.size());
  if (found.empty()) static_cast<void>(traffic(parameters, fabric));
  return found;
}

Traffic traffic(const Parameters& parameters, const Fabric& fabric) {
  Traffic result = Traffic::uniform({1}, fabric.nodes.size()).shaped_by(parameters.traffic, 1, fabric.nodes);
  if (parameters.traffic.pattern == Pattern::local) {
    result.speeds = {0};
    result.streams = local_streams(fabric, parameters.traffic.share());
  }
  return result;
}

}  // namespace weft::network
