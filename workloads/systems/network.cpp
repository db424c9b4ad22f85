#include "workloads/systems/network.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/format.h>

namespace weft::network {
namespace {

constexpr std::size_t most_local_hosts = 8192;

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

std::vector<BytesPerSecond> bandwidths_of(const Hosts& hosts) {
  std::vector<BytesPerSecond> bandwidths;
  for (NodeId host = 0; host < hosts.names.size(); ++host) bandwidths.push_back(hosts.bandwidth(host));
  return bandwidths;
}

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Under `load`, a host sends in proportion to its link's bandwidth.
Traffic evenly_spread(const Parameters& parameters, const Hosts& hosts) {
  std::vector<double> speeds = parameters.load ? bandwidths_of(hosts) : std::vector<double>{};
  if (std::ranges::adjacent_find(speeds, std::not_equal_to()) == speeds.end())
    return Traffic::uniform({1}, hosts.names.size());
  const BytesPerSecond mean = mean_of(speeds);
  for (double& speed : speeds) speed /= mean;
  return Traffic::uniform(std::move(speeds), 1);
}

}  // namespace

Traffic traffic(const Parameters& parameters, const Hosts& hosts) {
  Traffic result = evenly_spread(parameters, hosts).shaped_by(parameters.traffic, 1, hosts.names, hosts.layout);
  if (parameters.traffic.pattern == Pattern::local) {
    result.streams = local_streams(hosts, parameters.traffic.share());
    for (Stream& stream : result.streams) stream.weight *= result.speeds[stream.from / result.cluster_size];
    std::ranges::fill(result.speeds, 0);
  }
  return result;
}

PerSecond rate_at_full_load(const Parameters& parameters, const Hosts& hosts) {
  return mean_of(bandwidths_of(hosts)) / parameters.padded_size();
}

PerSecond rate_of(const Parameters& parameters, const Hosts& hosts) {
  return parameters.load ? *parameters.load * rate_at_full_load(parameters, hosts) : parameters.rate;
}

Values implied_values(const Parameters& parameters, const Hosts& hosts) {
  if (parameters.load) return {{"rate", rate_of(parameters, hosts)}};
  return {{"load", parameters.rate / rate_at_full_load(parameters, hosts)}};
}

Objections misfits(const Parameters& parameters, const Hosts& hosts) {
  if (parameters.traffic.pattern == Pattern::local && hosts.names.size() > most_local_hosts)
    return {{"traffic.pattern",
             fmt::format("`local` lists every pair of hosts, so its limit is {} of them", most_local_hosts)}};
  Objections found = parameters.traffic.objections(hosts.names.size(), hosts.layout);
  if (found.empty()) static_cast<void>(traffic(parameters, hosts));
  return found;
}

}  // namespace weft::network
