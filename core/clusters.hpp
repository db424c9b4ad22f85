#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/description.hpp"
#include "core/message.hpp"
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
  /// Each cluster's nodes. It is empty if all are full trees of these levels.
  std::vector<std::size_t> sizes{};
  bool lists_sizes = false;
  bool has_other_count = false;  ///< `clusters` was given, and is not the length of `sizes`.

  static ClusterShape declare(ParameterReader& read, const char* preset_clusters);
  [[nodiscard]] KeyErrors errors(const TrafficSettings& traffic) const;
  /// Equal and full `sizes` as `clusters` and `levels`.
  [[nodiscard]] Values plainer_values() const;

  /// A switch's ports toward the leaves, k = m/2.
  [[nodiscard]] std::size_t arity() const { return ports / 2; }
  /// The nodes that a tree of these levels has room for.
  [[nodiscard]] std::size_t full_size() const;
  [[nodiscard]] std::vector<NodeId> nodes_by_cluster() const;
  [[nodiscard]] std::size_t nodes() const;
  /// Of the smallest tree with so many leaves.
  [[nodiscard]] std::size_t levels_for(std::size_t leaves) const;
  [[nodiscard]] std::size_t global_levels() const { return levels_for(clusters); }
};

/// What is measured wherever messages cross channels.
[[nodiscard]] std::vector<Metric> message_metrics();

/// Those, and the latency of messages that stay in their cluster and of those that leave it.
[[nodiscard]] std::vector<Metric> cluster_metrics();

}  // namespace weft
