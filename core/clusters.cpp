#include "core/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

namespace weft {
namespace {
constexpr double most_nodes = 131072;
constexpr std::size_t most_clusters = 4096;
}  // namespace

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
  ClusterShape shape{
      .clusters = read.integer({.key = "clusters",
                                .preset = preset_clusters,
                                .range = {1, most_clusters},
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
  for (const double size : read.list({.key = "sizes",
                                      .range = {2, most_nodes},
                                      .role = Role::shape,
                                      .help = "Each cluster's nodes, in place of `clusters` and `levels`. Its trees "
                                              "have the fewest levels that hold them"}))
    shape.sizes.push_back(size == std::floor(size) ? static_cast<std::size_t>(size) : 0);
  if (shape.sizes.empty()) return shape;
  shape.lists_sizes = true;
  shape.has_other_count = shape.clusters != shape.sizes.size() && std::to_string(shape.clusters) != preset_clusters;
  shape.clusters = shape.sizes.size();
  shape.levels = shape.levels_for(std::ranges::max(shape.sizes));
  if (std::ranges::min(shape.sizes) == shape.full_size()) shape.sizes.clear();
  return shape;
}

KeyErrors ClusterShape::errors(const TrafficSettings& traffic) const {
  if (ports % 2 != 0) return {{"ports", fmt::format("expected an even number, got {}", ports)}};
  if (has_other_count) return {{"sizes", fmt::format("lists {} clusters, which `clusters` does not say", clusters)}};
  if (std::ranges::count(sizes, 0) > 0) return {{"sizes", "expected whole numbers of nodes"}};
  if (!sizes.empty() && (clusters > most_clusters || static_cast<double>(nodes()) > most_nodes))
    return {{"sizes", fmt::format("are {} nodes in {} clusters, and the limits are {} and {}", nodes(), clusters,
                                  most_nodes, most_clusters)}};
  if (const double count = 2 * static_cast<double>(clusters) * std::pow(arity(), levels);
      sizes.empty() && count > most_nodes)
    return {{lists_sizes ? "sizes" : "levels",
             fmt::format("{} clusters of {}-port {}-trees have {} nodes, and the limit is {}", clusters, ports, levels,
                         count, most_nodes)}};
  if (clusters == 1 && traffic.pattern == Pattern::local && traffic.share() < 1)
    return {{"traffic.pattern", "`local` needs 2 clusters or more, as no message can leave a lone one"}};
  return traffic.errors(nodes());
}

Values ClusterShape::plainer_values() const {
  if (!sizes.empty()) return {};
  return {{"clusters", static_cast<double>(clusters)}, {"levels", static_cast<double>(levels)}, {"sizes", {}}};
}

std::vector<NodeId> ClusterShape::nodes_by_cluster() const {
  if (sizes.empty()) return std::vector(clusters, static_cast<NodeId>(full_size()));
  return {sizes.begin(), sizes.end()};
}

std::size_t ClusterShape::nodes() const {
  return sizes.empty() ? clusters * full_size() : std::reduce(sizes.begin(), sizes.end());
}

std::size_t ClusterShape::full_size() const {
  std::size_t leaves = 2;
  for (std::size_t level = 0; level < levels; ++level) leaves *= arity();
  return leaves;
}

std::size_t ClusterShape::levels_for(std::size_t leaves) const {
  std::size_t count = 1;
  for (std::size_t room = 2 * arity(); room < leaves; room *= arity()) ++count;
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
