#pragma once

#include "tests/programs.hpp"

namespace weft {

/// Collectives on servers with NICs of 50 GB/s and GPU links of 450 GB/s, unless the keys say otherwise.
inline std::string on_servers(const std::string& keys, const std::string& more = "") {
  const bool has_topology = keys.find("topology: {") != std::string::npos;
  return fmt::format("system: network\nparameters: {{workload: collective, {}{}}}\n{}",
                     has_topology ? "" : "topology.kind: rails, ", keys, more);
}

inline BytesPerSecond bus_bandwidth(const PointResult& point) { return point.interval("bus_bandwidth").value().value; }

inline bool is_used(const PointResult& point, const std::string& channel_class) {
  return std::ranges::count(point.table(simulation, tables::channels), channel_class, &Detail::item) > 0;
}

}  // namespace weft
