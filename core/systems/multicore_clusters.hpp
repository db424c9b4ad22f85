#pragma once

#include <optional>

#include "core/clusters.hpp"
#include "core/traffic_settings.hpp"

namespace weft::multicore_clusters {

/// A network inside a node, which is one channel.
struct Bus {
  std::optional<BytesPerSecond> bandwidth;
  Seconds latency;

  static Bus declare(ParameterReader& read, const std::string& group, const std::string& which);
};

struct Parameters {
  ClusterShape shape;
  std::size_t chips;
  std::size_t cores;
  Bytes message_size;
  PerSecond rate;
  NetworkSpeeds inner;
  NetworkSpeeds outer;
  Bus on_chip;
  Bus between_chips;
  std::optional<Ratio> locality;
  std::optional<std::size_t> buffer_packets;
  TrafficSettings traffic;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;

  [[nodiscard]] std::size_t cores_per_node() const { return chips * cores; }
};

[[nodiscard]] Description description();
[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);

}  // namespace weft::multicore_clusters
