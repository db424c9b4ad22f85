#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/units.hpp"

namespace weft {

struct ServiceTime {
  Seconds mean = 0;
  Seconds deviation = 0;
};

/// Mean wait before service in an M/G/1 queue (Pollaczek-Khinchine); infinite at or past full load.
[[nodiscard]] constexpr Seconds mg1_wait(PerSecond arrivals, ServiceTime service) {
  const Ratio load = arrivals * service.mean;
  if (!(load < 1)) return infinity;
  // The rate comes first in each product, as the square of a time may overflow.
  return (load * service.mean + arrivals * service.deviation * service.deviation) / (2 * (1 - load));
}

[[nodiscard]] constexpr Seconds md1_wait(PerSecond arrivals, Seconds service) {
  return mg1_wait(arrivals, {service, 0});
}

/// 1 + x + x² + … with this many terms, which need not be whole.
[[nodiscard]] inline double geometric_sum(Ratio x, double terms) {
  x = std::min(x, 1 - 1e-9);
  return (1 - std::pow(x, terms)) / (1 - x);
}

/// The chance that all servers are busy, each for this share of the time (Erlang's C formula).
[[nodiscard]] constexpr Ratio erlang_c(std::size_t servers, Ratio load) {
  const double busy = load * static_cast<double>(servers);
  Ratio blocked = 1;
  for (std::size_t n = 1; n <= servers; ++n) blocked = busy * blocked / (static_cast<double>(n) + busy * blocked);
  return blocked / (1 - load * (1 - blocked));
}

/// Taken as half of the wait in an M/M/c queue, which is exact for one server.
[[nodiscard]] constexpr Seconds mdc_wait(PerSecond arrivals, Seconds service, std::size_t servers) {
  const Ratio load = arrivals * service / static_cast<double>(servers);
  return load < 1 ? erlang_c(servers, load) * service / static_cast<double>(servers) / (2 * (1 - load)) : infinity;
}

}  // namespace weft
