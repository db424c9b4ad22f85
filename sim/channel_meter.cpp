#include "sim/channel_meter.hpp"

#include <algorithm>

#include "platforms/channel_table.hpp"

namespace weft {

ChannelMeter::ChannelMeter(const Fabric& fabric, const Switching& switching, TickScale scale)
    : fabric_(&fabric), switching_(&switching), scale_(scale), at_restart_(fabric.channels.size()) {}

Seconds ChannelMeter::follow_busiest(Ticks now) {
  const Ticks before = busiest_held_;
  busiest_held_ = switching_->usage(busiest_, now).held;
  return scale_.seconds(busiest_held_ - before);
}

void ChannelMeter::choose_busiest(Ticks now) {
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel) {
    if (const Ticks held = switching_->usage(channel, now).held; held > busiest_held_) {
      busiest_ = channel;
      busiest_held_ = held;
    }
  }
}

void ChannelMeter::restart(Ticks now, Seconds elapsed) {
  for (ChannelId channel = 0; channel < at_restart_.size(); ++channel)
    at_restart_[channel] = switching_->usage(channel, now);
  restarted_ = elapsed;
}

std::vector<Detail> ChannelMeter::details(Ticks now, Seconds elapsed) const {
  const Seconds span = elapsed - restarted_;
  ChannelTable table(fabric_->groups);
  for (ChannelId channel = 0; channel < at_restart_.size(); ++channel) {
    const Usage usage = switching_->usage(channel, now);
    table.add(fabric_->channels[channel].group, 1, scale_.seconds(usage.held - at_restart_[channel].held) / span,
              static_cast<double>(usage.messages - at_restart_[channel].messages) / span);
  }
  std::vector<Detail> result = table.details();
  result.push_back({tables::bottleneck, fabric_->label(busiest_), "utilisation", Unit::ratio,
                    scale_.seconds(switching_->usage(busiest_, now).held - at_restart_[busiest_].held) / span});
  return result;
}

}  // namespace weft
