#include "sim/switching/switching.hpp"

#include <algorithm>

namespace weft {
namespace {

/// Channels more than a million times quicker than the slowest do not set the tick.
Seconds shortest_crossing(const Fabric& fabric, Bytes flit_size) {
  Seconds slowest = 0;
  for (const Channel& channel : fabric.channels) slowest = std::max(slowest, channel.sending_time(flit_size));
  Seconds shortest = slowest;
  for (const Channel& channel : fabric.channels)
    if (const Seconds time = channel.sending_time(flit_size); time > 1e-6 * slowest)
      shortest = std::min(shortest, time);
  return shortest;
}

}  // namespace

Timing Timing::of(const Fabric& fabric, Bytes flit_size, std::size_t flits, std::size_t buffer) {
  const TickScale scale(shortest_crossing(fabric, flit_size));
  Timing timing{scale, {}, static_cast<std::int32_t>(flits), fabric.routing->most_hops(), flit_size};
  const auto hops = static_cast<double>(timing.most_hops);
  timing.lanes.reserve(fabric.channels.size());
  for (const Channel& channel : fabric.channels) {
    const Ticks crossing = std::max<Ticks>(1, scale.ticks(channel.sending_time(flit_size)));
    const Ticks delay = scale.ticks(channel.delay);
    timing.lanes.push_back({crossing, delay, static_cast<std::int32_t>(buffer), channel.into_store,
                            channel.into_gateway, channel.single_feeder, channel.is_fat_pipe});
    timing.slowest_trip = std::max(
        timing.slowest_trip, (hops + timing.flits) * static_cast<double>(crossing) + hops * static_cast<double>(delay));
  }
  static_cast<void>(scale.ticks(timing.slowest_trip / scale.per_second()));  // Refuses a trip that outlasts the clock.
  return timing;
}

Ticks Timing::take_out_flight(Route& route) const {
  Ticks flight = 0;
  Ticks slowest = 0;
  Ticks slowest_held = 0;
  for (const ChannelId channel : route) {
    const Lane& lane = lanes[channel];
    flight += lane.delay + (lane.is_fat_pipe ? lane.crossing : 0);
    slowest = std::max(slowest, lane.crossing);
    if (!lane.is_fat_pipe) slowest_held = std::max(slowest_held, lane.crossing);
  }
  std::erase_if(route, [&](ChannelId channel) { return lanes[channel].is_fat_pipe; });
  return flight + (flits - 1) * (slowest - slowest_held);
}

}  // namespace weft
