#pragma once

#include <vector>

#include "core/outcome.hpp"
#include "sim/switching/switching.hpp"

namespace weft {

/// Reads how busy the channels are.
class ChannelMeter {
 public:
  ChannelMeter(const Fabric& fabric, const Switching& switching, TickScale scale);

  /// For how long the busiest channel was held since the last call. The busiest is chosen on what came before that,
  /// because the highest of many noisy figures would be too high.
  Seconds follow_busiest(Ticks now);
  void choose_busiest(Ticks now);

  /// Leaves what happened so far out of `details`.
  void restart(Ticks now, Seconds elapsed);

  /// Utilisation and holding time by class of channel, and the bottleneck.
  [[nodiscard]] std::vector<Detail> details(Ticks now, Seconds elapsed) const;

 private:
  const Fabric* fabric_;
  const Switching* switching_;
  TickScale scale_;
  ChannelId busiest_ = 0;
  Ticks busiest_held_ = 0;
  std::vector<Usage> at_restart_;
  Seconds restarted_ = 0;
};

}  // namespace weft
