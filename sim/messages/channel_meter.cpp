#include "sim/messages/channel_meter.hpp"

#include <algorithm>

#include "platforms/channel_table.hpp"
#include "platforms/pictures/fabric_picture.hpp"

namespace weft {
namespace {

/// Blocked messages keep the channels behind a bottleneck held too, and even a little longer. So a channel that is
/// offered this share of the highest utilisation is named as the cause.
constexpr Ratio nearly = 0.8;

}  // namespace

ChannelMeter::ChannelMeter(const Fabric& fabric, const Switching& switching, TickScale scale)
    : fabric_(&fabric),
      switching_(&switching),
      scale_(scale),
      at_restart_(read({})),
      older_(at_restart_),
      newer_(at_restart_) {}

ChannelMeter::Reading ChannelMeter::read(Moment moment) const {
  Reading reading{.channels = {}, .elapsed = moment.elapsed};
  reading.channels.reserve(fabric_->channels.size());
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel)
    reading.channels.push_back(switching_->usage(channel, moment.now));
  return reading;
}

Usage ChannelMeter::usage_since(const Reading& start, ChannelId channel, Ticks now) const {
  const Usage& before = start.channels[channel];
  const Usage usage = switching_->usage(channel, now);
  return {usage.held - before.held, usage.messages - before.messages, usage.stalled - before.stalled};
}

Seconds ChannelMeter::follow_busiest(Ticks now) {
  const Ticks before = busiest_held_;
  busiest_held_ = switching_->usage(busiest_, now).held;
  return scale_.seconds(busiest_held_ - before);
}

void ChannelMeter::review(Moment moment) {
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel) {
    if (const Ticks held = switching_->usage(channel, moment.now).held; held > busiest_held_) {
      busiest_ = channel;
      busiest_held_ = held;
    }
  }
  if (moment.elapsed >= 2 * newer_.elapsed) older_ = std::exchange(newer_, read(moment));
}

Station ChannelMeter::slowest(Moment moment) const {
  ChannelId slowest = 0;
  Station found;
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel) {
    const Usage usage = usage_since(older_, channel, moment.now);
    if (usage.messages == 0) continue;
    const Seconds taken = scale_.seconds(usage.held + usage.stalled);
    const Ratio load = taken / (moment.elapsed - older_.elapsed);
    const Seconds holding = taken / static_cast<double>(usage.messages);
    if (relaxation_time(load, holding) > relaxation_time(found.load, found.holding))
      std::tie(slowest, found.load, found.holding) = std::tuple(channel, load, holding);
  }
  found.name = fabric_->label(slowest);
  return found;
}

Ratio ChannelMeter::utilisation_of(ChannelId channel, Moment moment) const {
  const Seconds held = scale_.seconds(usage_since(at_restart_, channel, moment.now).held);
  return std::clamp(held / (moment.elapsed - at_restart_.elapsed), 0.0, 1.0);
}

std::vector<Detail> ChannelMeter::utilisations(Moment moment) const {
  std::vector<Detail> rows;
  for (ChannelId channel = 0; channel < fabric_->channels.size() && moment.elapsed > at_restart_.elapsed; ++channel)
    rows.push_back(
        {"utilisation", fabric_->channels[channel].name, "utilisation", Unit::ratio, utilisation_of(channel, moment)});
  return rows;
}

std::vector<Detail> ChannelMeter::details(Moment moment, const Census& census) const {
  const Seconds span = moment.elapsed - at_restart_.elapsed;
  const Ratio offered = std::min(1.0, census.offered.load.value);
  if (span == 0) return {{tables::bottleneck, census.offered.busiest, "utilisation", Unit::ratio, offered}};

  std::vector<Ratio> shares;
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel)
    shares.push_back(utilisation_of(channel, moment));
  ChannelTable table(fabric_->groups);
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel)
    table.add(fabric_->channels[channel].group, 1, shares[channel],
              static_cast<double>(usage_since(at_restart_, channel, moment.now).messages) / span);
  std::vector<Detail> result = table.details();
  const bool is_cause = !census.offered.can_block || offered >= nearly * shares[busiest_];
  const ChannelId bottleneck = is_cause ? census.busiest : busiest_;
  result.push_back({tables::bottleneck, fabric_->label(bottleneck), "utilisation", Unit::ratio, shares[bottleneck]});
  std::ranges::copy(picture_of(*fabric_, shares).details(), std::back_inserter(result));
  return result;
}

}  // namespace weft
