#include "sim/switching/switching.hpp"

#include <algorithm>

namespace weft {
namespace {

constexpr Ticks deepest_buffer = 1 << 24;

/// Channels more than a million times quicker than the slowest do not set the tick.
Seconds shortest_crossing(const Fabric& fabric, Bytes flit_size) {
  Seconds slowest = 0;
  for (const Channel& channel : fabric.channels) slowest = std::max(slowest, channel.occupancy(flit_size));
  Seconds shortest = slowest;
  for (const Channel& channel : fabric.channels)
    if (const Seconds time = channel.occupancy(flit_size); time > 1e-6 * slowest) shortest = std::min(shortest, time);
  return shortest;
}

}  // namespace

Timing Timing::of(const Fabric& fabric, Bytes flit_size, std::size_t flits, std::size_t buffer) {
  const TickScale scale(shortest_crossing(fabric, flit_size));
  Timing timing{scale, {}, static_cast<std::int32_t>(flits), fabric.routing->most_hops()};
  const auto hops = static_cast<double>(timing.most_hops);
  timing.lanes.reserve(fabric.channels.size());
  for (const Channel& channel : fabric.channels) {
    const Ticks crossing = std::max<Ticks>(1, scale.ticks(channel.occupancy(flit_size)));
    const Ticks delay = scale.ticks(channel.delay);
    // A wire with a delay holds the flits that are under way in it.
    const Ticks depth = std::min(deepest_buffer, static_cast<Ticks>(buffer) + (delay + crossing - 1) / crossing);
    timing.lanes.push_back({crossing, delay, static_cast<std::int32_t>(depth), channel.into_store, channel.into_gateway,
                            channel.single_feeder});
    timing.slowest_trip = std::max(
        timing.slowest_trip, (hops + timing.flits) * static_cast<double>(crossing) + hops * static_cast<double>(delay));
  }
  static_cast<void>(scale.ticks(timing.slowest_trip / scale.per_second()));  // Refuses a trip that outlasts the clock.
  return timing;
}

}  // namespace weft
