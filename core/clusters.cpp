#include "core/clusters.hpp"

#include <cmath>

#include <fmt/format.h>

namespace weft {
namespace {
constexpr double most_nodes = 131072;
}

NetworkSpeeds NetworkSpeeds::declare(ParameterReader& read, const std::string& group, const std::string& where,
                                     Presets presets) {
  return {
      .bandwidth = read.quantity({.key = group + ".bandwidth",
                                  .unit = Unit::bytes_per_second,
                                  .preset = presets.bandwidth,
                                  .range = positive,
                                  .role = Role::link,
                                  .help = "Bandwidth of each channel " + where}),
      .network_latency = read.quantity({.key = group + ".network_latency",
                                        .unit = Unit::seconds,
                                        .preset = presets.network_latency,
                                        .role = Role::link,
                                        .help = "Twice the latency of a channel to or from a node"}),
      .switch_latency = read.quantity({.key = group + ".switch_latency",
                                       .unit = Unit::seconds,
                                       .preset = presets.switch_latency,
                                       .role = Role::link,
                                       .help = "Latency of a channel between switches"}),
  };
}

ClusterShape ClusterShape::declare(ParameterReader& read, const char* preset_clusters) {
  return {
      .clusters = read.integer({.key = "clusters",
                                .preset = preset_clusters,
                                .range = {1, 4096},
                                .role = Role::shape,
                                .help = "Clusters, C"}),
      .ports = read.integer({.key = "ports",
                             .preset = "8",
                             .range = {4, 256},
                             .role = Role::shape,
                             .help = "Ports per switch, m, an even number"}),
      .levels = read.integer({.key = "levels",
                              .preset = "2",
                              .range = {1, 16},
                              .role = Role::shape,
                              .help = "Levels of a cluster's tree, n. A cluster has 2(m/2)ⁿ nodes"}),
  };
}

KeyErrors ClusterShape::errors(const TrafficSettings& traffic) const {
  if (ports % 2 != 0) return {{"ports", fmt::format("expected an even number, got {}", ports)}};
  if (const double count = 2 * static_cast<double>(clusters) * std::pow(arity(), levels); count > most_nodes)
    return {{"levels", fmt::format("{} clusters of {}-port {}-trees have {} nodes, and the limit is {}", clusters,
                                   ports, levels, count, most_nodes)}};
  if (clusters == 1 && traffic.pattern == Pattern::local && traffic.share() < 1)
    return {{"traffic.pattern", "`local` needs 2 clusters or more, as no message can leave a lone one"}};
  return traffic.errors(nodes());
}

std::size_t ClusterShape::nodes_per_cluster() const {
  std::size_t leaves = 2;
  for (std::size_t level = 0; level < levels; ++level) leaves *= arity();
  return leaves;
}

std::size_t ClusterShape::global_levels() const {
  std::size_t count = 1;
  for (std::size_t leaves = ports; leaves < clusters; leaves *= arity()) ++count;
  return count;
}

std::vector<Metric> message_metrics() {
  return {
      {"latency", Unit::seconds, "Mean time from a message's creation to the arrival of its last byte", true},
      {"latency_p50", Unit::seconds, "Median latency"},
      {"latency_p99", Unit::seconds, "99th percentile of latency"},
      {"source_wait", Unit::seconds, "Mean wait of a message at its source"},
      gain({"offered_rate", Unit::per_second, "Messages created, per sender"}),
      gain({"throughput", Unit::per_second, "Messages delivered, per sender"}),
      {"max_utilisation", Unit::ratio, "Share of the time for which the busiest channel is held"},
  };
}

std::vector<Metric> cluster_metrics() {
  std::vector<Metric> metrics = message_metrics();
  metrics.push_back({"internal_latency", Unit::seconds, "Latency of messages that stay in their cluster"});
  metrics.push_back({"external_latency", Unit::seconds, "Latency of messages that leave their cluster"});
  return metrics;
}

}  // namespace weft
