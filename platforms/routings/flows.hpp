#pragma once

#include "platforms/routing.hpp"

namespace weft {

/// The mean flows that a demand puts on a fabric.
struct Flows {
  /// From one way into the next. A way with no channel stands for a birth or a delivery.
  struct Step {
    Way from;
    Way to;
    double flow = 0;   ///< Over all the steps that it stands for.
    double count = 1;  ///< Of those steps.
  };

  std::vector<Step> steps{};
  /// By channel: the one that stands for it and for all that are like it, or none if it is out of use. Empty if each
  /// stands for itself.
  std::vector<ChannelId> stand_ins{};
  bool is_rough = false;  ///< Channels that differ were taken as alike.

  /// The flow over each of this many channels.
  [[nodiscard]] std::vector<double> by_channel(std::size_t channels) const;
};

}  // namespace weft
