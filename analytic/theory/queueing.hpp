#pragma once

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

}  // namespace weft
