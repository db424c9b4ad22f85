#pragma once

#include <vector>

#include "core/clusters.hpp"
#include "core/traffic_settings.hpp"

namespace weft::wormhole_clusters {

enum class Granularity { message, flit };

struct Parameters {
  ClusterShape shape;
  std::size_t message_flits;
  Bytes flit_size;
  PerSecond rate;
  Ratio heterogeneity;
  std::vector<double> speeds;
  NetworkSpeeds inner;
  NetworkSpeeds outer;
  std::size_t buffer_flits;
  Granularity detail;
  TrafficSettings traffic;

  static Parameters declare(ParameterReader& read);
  [[nodiscard]] KeyErrors errors() const;

  /// One speed per cluster, from `speeds` or else from `heterogeneity`.
  [[nodiscard]] std::vector<double> cluster_speeds() const;
};

[[nodiscard]] Description description();
[[nodiscard]] IdleKeys idle_keys(const Parameters& parameters);

}  // namespace weft::wormhole_clusters
