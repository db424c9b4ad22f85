#include "workloads/systems/network.hpp"

#include <algorithm>
#include <limits>

namespace weft::network {
namespace {

/// Each host sends `share` to its nearest, and the rest to the others. One with no others sends all to its nearest.
std::vector<Stream> local_streams(const Hosts& hosts, Ratio share) {
  std::vector<Stream> streams;
  std::vector<std::size_t> distances(hosts.names.size());
  for (NodeId from = 0; from < distances.size(); ++from) {
    for (NodeId to = 0; to < distances.size(); ++to)
      distances[to] = to == from ? std::numeric_limits<std::size_t>::max() : hosts.distance(from, to);
    const std::size_t least = std::ranges::min(distances);
    const auto near = static_cast<double>(std::ranges::count(distances, least));
    const double far = static_cast<double>(distances.size()) - 1 - near;
    const Ratio to_near = far > 0 ? share : 1;
    for (NodeId to = 0; to < distances.size(); ++to) {
      const double weight = distances[to] == least ? to_near / near : (1 - share) / far;
      if (to != from && weight > 0) streams.push_back({from, to, weight});
    }
  }
  return streams;
}

}  // namespace

Traffic traffic(const Parameters& parameters, const Hosts& hosts) {
  Traffic result = Traffic::uniform({1}, hosts.names.size()).shaped_by(parameters.traffic, 1, hosts.names);
  if (parameters.traffic.pattern == Pattern::local) {
    result.speeds = {0};
    result.streams = local_streams(hosts, parameters.traffic.share());
  }
  return result;
}

Objections misfits(const Parameters& parameters, const Hosts& hosts) {
  Objections found = parameters.traffic.objections(hosts.names.size());
  if (found.empty()) static_cast<void>(traffic(parameters, hosts));
  return found;
}

}  // namespace weft::network
