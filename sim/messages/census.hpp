#pragma once

#include "core/run_settings.hpp"
#include "sim/stats/offered_load.hpp"
#include "sim/switching/switching.hpp"
#include "workloads/traffic.hpp"

namespace weft {

struct Census {
  OfferedLoad offered;
  ChannelId busiest = 0;
  bool knows_only_hosts = false;  ///< The channels between switches could not be counted.
};

/// Follows the traffic's routes, with no queues, and counts the work that each channel is offered. Of a large fabric
/// it samples the routes, until the busiest channel is clear of full load or known to a quarter of the precision.
[[nodiscard]] Census take_census(const Fabric& fabric, const Timing& timing, const Switching& switching,
                                 const Traffic& traffic, PerSecond rate, const RunSettings& settings);

}  // namespace weft
