#pragma once

#include <cstddef>
#include <string>

#include "core/description.hpp"
#include "core/parameter.hpp"
#include "core/traffic_settings.hpp"

namespace weft {

/// The speeds of one of a multi-cluster's networks.
struct NetworkSpeeds {
  BytesPerSecond bandwidth;
  Seconds network_latency;
  Seconds switch_latency;

  struct Presets {
    const char* bandwidth;
    const char* network_latency;
    const char* switch_latency;
  };
  static NetworkSpeeds declare(ParameterReader& read, const std::string& group, const std::string& where,
                               Presets presets);

  [[nodiscard]] Seconds node_link_latency() const { return network_latency / 2; }
};

/// Clusters that are m-port n-trees, joined by another.
struct ClusterShape {
  std::size_t clusters;
  std::size_t ports;
  std::size_t levels;

  static ClusterShape declare(ParameterReader& read, const char* preset_clusters);
  [[nodiscard]] KeyErrors errors(const TrafficSettings& traffic) const;

  /// A switch's ports toward the leaves, k = m/2.
  [[nodiscard]] std::size_t arity() const { return ports / 2; }
  [[nodiscard]] std::size_t nodes_per_cluster() const;
  [[nodiscard]] std::size_t nodes() const { return clusters * nodes_per_cluster(); }
  /// The levels of the smallest tree with a leaf for every cluster.
  [[nodiscard]] std::size_t global_levels() const;
};

/// What is measured wherever messages cross channels.
[[nodiscard]] std::vector<Metric> message_metrics();

/// Those, and the latency of messages that stay in their cluster and of those that leave it.
[[nodiscard]] std::vector<Metric> cluster_metrics();

}  // namespace weft
