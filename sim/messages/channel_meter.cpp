#include "sim/messages/channel_meter.hpp"

#include <algorithm>

#include "platforms/channel_table.hpp"
#include "platforms/fabric_outline.hpp"

namespace weft {
namespace {

/// Blocked messages keep the channels behind a bottleneck held too, and even a little longer. So a channel that is
/// offered this share of the highest utilisation is named as the cause.
constexpr Ratio nearly = 0.8;

}  // namespace

ChannelMeter::ChannelMeter(const Timing& timing, const Switching& switching)
    : timing_(&timing),
      fabric_(timing.fabric),
      switching_(&switching),
      scale_(timing.scale),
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
  std::vector<double> by_class(fabric_->groups.size());
  double injected = 0;
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel) {
    const Usage usage = usage_since(older_, channel, moment.now);
    if (usage.messages == 0) continue;
    by_class[fabric_->channels[channel].group] += static_cast<double>(usage.messages);
    if (fabric_->channels[channel].role == ChannelRole::injection) injected += static_cast<double>(usage.messages);
    const Seconds taken = scale_.seconds(usage.held + usage.stalled);
    const Ratio load = taken / (moment.elapsed - older_.elapsed);
    const Seconds holding = taken / static_cast<double>(usage.messages) * timing_->pieces;
    if (relaxation_time(load, holding) > relaxation_time(found.load, found.holding))
      std::tie(slowest, found.load, found.holding) = std::tuple(channel, load, holding);
  }
  found.name = fabric_->label(slowest);
  if (injected > 0) found.crossed_by = std::min(1.0, by_class[fabric_->channels[slowest].group] / injected);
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

template <class Measure>
ChannelId ChannelMeter::highest(Moment moment, const Measure& measure) const {
  std::vector<double> values;
  for (ChannelId channel = 0; channel < fabric_->channels.size(); ++channel)
    values.push_back(static_cast<double>(measure(channel, usage_since(at_restart_, channel, moment.now))));
  return static_cast<ChannelId>(std::ranges::max_element(values) - values.begin());
}

Detail ChannelMeter::bottleneck(Moment moment, const Census& census, bool is_saturated) const {
  const auto row = [&](std::string name, ChannelId channel) {
    return Detail{tables::bottleneck, std::move(name), "utilisation", Unit::ratio, utilisation_of(channel, moment)};
  };
  const Ratio most = utilisation_of(busiest_, moment);
  const ChannelId stalled = highest(moment, [](ChannelId, Usage usage) { return usage.stalled; });
  if (is_saturated && most < busy_link && usage_since(at_restart_, stalled, moment.now).stalled > 0 &&
      timing_->credit_share(census.busiest) >= busy_link)
    return row(buffers_behind(fabric_->label(stalled)), stalled);

  ChannelId cause = census.busiest;
  if (census.knows_only_hosts) {
    // A blocked worm holds a channel without using it, so there the messages tell the work.
    cause = highest(moment, [&](ChannelId channel, Usage usage) {
      const Ticks work = timing_->defers_flight
                             ? static_cast<Ticks>(usage.messages) * timing_->channels[channel].crossing
                             : usage.held;
      return static_cast<double>(work) / timing_->credit_share(channel);
    });
  } else if (census.offered.can_block && std::min(1.0, census.offered.load.value) < nearly * most) {
    cause = busiest_;
  }
  return row(timing_->bottleneck_name(cause), cause);
}

std::vector<Detail> ChannelMeter::details(Moment moment, const Census& census, bool is_saturated) const {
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
  result.push_back(bottleneck(moment, census, is_saturated));
  std::ranges::copy(fabric_rows(*fabric_, shares), std::back_inserter(result));
  return result;
}

}  // namespace weft
