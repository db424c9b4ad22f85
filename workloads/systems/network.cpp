#include "workloads/systems/network.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "workloads/ranks/program.hpp"
#include "workloads/size_table.hpp"

namespace weft::network {
namespace {

constexpr std::size_t most_local_hosts = 8192;
constexpr double many_packets = 5e7;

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
  return Traffic::uniform(speeds, 1);
}

KeyErrors traffic_errors(const Parameters& parameters, const Hosts& hosts) {
  if (parameters.traffic.pattern == Pattern::local && hosts.names.size() > most_local_hosts)
    return {{"traffic.pattern",
             fmt::format("`local` lists every pair of hosts, so its limit is {} of them", most_local_hosts)}};
  KeyErrors found = parameters.size_errors(sizes_of(parameters).largest());
  if (found.empty()) found = parameters.traffic.errors(hosts.names.size(), hosts.layout);
  if (found.empty()) static_cast<void>(traffic(parameters, hosts));
  return found;
}

}  // namespace

MessageSizes sizes_of(const Parameters& parameters) {
  return parameters.message_sizes.empty() ? MessageSizes(parameters.message_size) : read_size_table(parameters);
}

Bytes mean_padded_size(const Parameters& parameters) {
  if (parameters.message_sizes.empty()) return parameters.padded_size();
  const Bytes flit = parameters.largest_flit;
  const MessageSizes sizes = sizes_of(parameters);
  return parameters.has_flits() ? sizes.mean_of([&](Bytes size) { return std::ceil(size / flit) * flit; })
                                : sizes.mean();
}

Parameters at_mean_size(Parameters parameters) {
  if (!parameters.message_sizes.empty()) parameters.message_size = mean_padded_size(parameters);
  return parameters;
}

std::string files_read(const Parameters& parameters) {
  if (parameters.message_sizes.empty()) return "";
  const MessageSizes sizes = sizes_of(parameters);
  return fmt::format("{}: messages of {} on average, half of them up to {}, and the largest {}",
                     parameters.message_sizes, format_quantity(sizes.mean(), Unit::bytes),
                     format_quantity(sizes.quantile(0.5), Unit::bytes), format_quantity(sizes.largest(), Unit::bytes));
}

Traffic traffic(const Parameters& parameters, const Hosts& hosts) {
  Traffic result = evenly_spread(parameters, hosts).shaped_by(parameters.traffic, 1, hosts.names, hosts.layout);
  if (parameters.traffic.pattern == Pattern::local) {
    result.streams = local_streams(hosts, parameters.traffic.share());
    for (Stream& stream : result.streams) stream.weight *= result.speed_of(stream.from);
    std::ranges::fill(result.speeds, 0);
  }
  if (!parameters.message_sizes.empty()) result.sizes = sizes_of(parameters);
  return result;
}

PerSecond rate_at_full_load(const Parameters& parameters, const Hosts& hosts) {
  return mean_of(bandwidths_of(hosts)) / mean_padded_size(parameters);
}

PerSecond rate_of(const Parameters& parameters, const Hosts& hosts) {
  return parameters.load ? *parameters.load * rate_at_full_load(parameters, hosts) : parameters.rate;
}

Values implied_values(const Parameters& parameters, const Hosts& hosts) {
  Values values{{"message_size", sizes_of(parameters).mean()}, {"rate", rate_of(parameters, hosts)}};
  if (!parameters.load) values["load"] = parameters.rate / rate_at_full_load(parameters, hosts);
  return values;
}

Fit fit(const Parameters& parameters, const Hosts& hosts) {
  Fit found{parameters.has_traffic() ? traffic_errors(parameters, hosts) : KeyErrors{}};
  if (!parameters.workload.has_end() || !found.errors.empty()) return found;
  const auto program = parameters.workload.kind->make(parameters, hosts);
  found.errors = program->errors();
  if (!found.errors.empty()) return found;
  const Program::Totals totals = program->totals();
  found.errors = parameters.size_errors(totals.largest);
  found.read = program->files_read();
  const Bytes piece =
      parameters.switching->simulated_size != nullptr ? parameters.switching->simulated_size(parameters) : infinity;
  if (totals.bytes / piece > many_packets)
    found.caution = fmt::format("the workload is {:.2g} {}, which takes long; `switching: flow` is for such sizes",
                                totals.bytes / piece, parameters.has_flits() ? "flits" : "packets");
  return found;
}

}  // namespace weft::network
