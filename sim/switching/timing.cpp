#include "sim/switching/timing.hpp"

#include <algorithm>

#include "platforms/channel_table.hpp"

namespace weft {
namespace {

constexpr double most_flits = 1e9;

/// The ticks are as fine as the quickest cable needs, unless the slowest or the whole run would then outlast the clock.
TickScale scale_for(const Fabric& fabric, Bytes flit_size, ClockRange range) {
  const Bytes small = std::min(flit_size, range.small_message);
  Seconds slowest = 0;
  for (const Channel& channel : fabric.channels) slowest = std::max(slowest, channel.sending_time(flit_size));
  Seconds quickest = slowest;
  for (const Channel& channel : fabric.channels)
    if (channel.bandwidth < boundless_bandwidth || channel.overhead > 0)
      quickest = std::min(quickest, channel.sending_time(small));
  return TickScale(std::max({quickest, 1e-6 * slowest, 1e6 * range.longest_run / 0x1p55}));
}

}  // namespace

Timing Timing::of(const Fabric& fabric, Bytes flit_size, std::size_t flits, std::size_t buffer, ClockRange range) {
  const TickScale scale = scale_for(fabric, flit_size, range);
  Timing timing{&fabric, scale, {}, static_cast<std::int32_t>(flits), flit_size};
  const auto hops = static_cast<double>(fabric.routing->most_hops());
  timing.channels.reserve(fabric.channels.size());
  for (const Channel& channel : fabric.channels) {
    const Ticks crossing = std::max<Ticks>(1, scale.ticks(channel.sending_time(flit_size)));
    const Ticks delay = timing.delay(channel, flit_size);
    timing.channels.push_back({crossing, delay, static_cast<std::int32_t>(buffer), channel.into_store,
                               channel.into_gateway, channel.single_feeder, channel.is_fat_pipe});
    timing.slowest_trip = std::max(
        timing.slowest_trip, (hops + timing.flits) * static_cast<double>(crossing) + hops * static_cast<double>(delay));
  }
  static_cast<void>(scale.ticks(timing.slowest_trip / scale.per_second()));  // Refuses a trip that outlasts the clock.
  return timing;
}

std::int32_t Timing::count_flits(Bytes size) const {
  const double count = std::max(1.0, std::ceil(size / flit_size * (1 - 1e-12)));
  if (count > most_flits) refuse("a message of {:.0f} flits passes the limit of {:.0f}", count, most_flits);
  return static_cast<std::int32_t>(count);
}

std::string Timing::bottleneck_name(ChannelId channel) const {
  return credit_share(channel) < busy_link ? buffers_behind(fabric->label(channel)) : fabric->label(channel);
}

Ticks Timing::crossing(ChannelId channel, Bytes size) const {
  return std::max<Ticks>(1, scale.ticks(fabric->channels[channel].sending_time(size)));
}

Ticks Timing::delay(const Channel& channel, Bytes size) const {
  // A trip still takes a tick on each channel.
  return scale.ticks(channel.delay) - std::max<Ticks>(0, scale.ticks(channel.overlap(size)) - 1);
}

Ticks Timing::take_out_flight(Route& route, std::int32_t worm_flits) const {
  Ticks flight = 0;
  Ticks slowest = 0;
  Ticks slowest_held = 0;
  for (const ChannelId channel : route) {
    const ChannelTimes& times = channels[channel];
    flight += times.delay + (times.is_fat_pipe ? times.crossing : 0);
    slowest = std::max(slowest, times.crossing);
    if (!times.is_fat_pipe) slowest_held = std::max(slowest_held, times.crossing);
  }
  std::erase_if(route, [&](ChannelId channel) { return channels[channel].is_fat_pipe; });
  return flight + (worm_flits - 1) * (slowest - slowest_held);
}

}  // namespace weft
