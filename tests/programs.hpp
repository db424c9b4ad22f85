#pragma once

#include "tests/support.hpp"
#include "validate/found_limit.hpp"

namespace weft {

/// Links of 1 GB/s and 1 µs, so that a byte takes 1 ns and α is 2 µs.
inline std::string on_one_switch(int hosts, const std::string& keys, const std::string& more = "") {
  return fmt::format(
      "system: network\nparameters: {{topology: {{kind: fat-tree, ports: {}, levels: 1}}, "
      "link: {{bandwidth: 1 GB/s, latency: 1 us}}, switch_delay: 0, {}}}\n{}",
      hosts, keys, more);
}

inline Seconds completion(const PointResult& point) { return point.interval("completion_time").value().value; }

/// The lower end of a search's bracket, open or closed.
inline double highest_stable(const PointResult& point) {
  const auto limit = point.interval(limit_metric);
  return limit ? limit->low : Bracket::among(point.simulated.details).low.value();
}

}  // namespace weft
