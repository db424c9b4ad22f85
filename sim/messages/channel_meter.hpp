#pragma once

#include <vector>

#include "sim/messages/census.hpp"
#include "sim/switching/switching.hpp"

namespace weft {

/// Reads how busy the channels are.
class ChannelMeter {
 public:
  /// A time in the run. Ticks leave out the gaps in which the fabric stood empty.
  struct Moment {
    Ticks now = 0;
    Seconds elapsed = 0;
  };

  ChannelMeter(const Timing& timing, const Switching& switching);

  /// For how long the busiest channel was held since the last call. The busiest is chosen on what came before that,
  /// because the highest of many noisy figures would be too high.
  Seconds follow_busiest(Ticks now);
  /// To be called each time that the run has grown by a small part.
  void review(Moment moment);
  /// Leaves what happened so far out of `details`.
  void restart(Moment moment) { at_restart_ = read(moment); }

  /// The channel with the longest relaxation time, by at least the later half of the run.
  [[nodiscard]] Station slowest(Moment moment) const;
  /// Utilisation and holding time by class of channel, the bottleneck, and the picture.
  [[nodiscard]] std::vector<Detail> details(Moment moment, const Census& census, bool is_saturated) const;
  /// The table `utilisation`, with a row for every channel.
  [[nodiscard]] std::vector<Detail> utilisations(Moment moment) const;

 private:
  struct Reading {
    std::vector<Usage> channels;
    Seconds elapsed = 0;
  };

  [[nodiscard]] Ratio utilisation_of(ChannelId channel, Moment moment) const;
  [[nodiscard]] Detail bottleneck(Moment moment, const Census& census, bool is_saturated) const;
  /// The first of the channels whose usage since the restart is highest by this measure.
  template <class Measure>
  [[nodiscard]] ChannelId highest(Moment moment, const Measure& measure) const;
  [[nodiscard]] Reading read(Moment moment) const;
  [[nodiscard]] Usage usage_since(const Reading& start, ChannelId channel, Ticks now) const;

  const Timing* timing_;
  const Fabric* fabric_;
  const Switching* switching_;
  TickScale scale_;
  ChannelId busiest_ = 0;
  Ticks busiest_held_ = 0;
  Reading at_restart_;
  Reading older_;  ///< From the first half of the run.
  Reading newer_;
};

}  // namespace weft
