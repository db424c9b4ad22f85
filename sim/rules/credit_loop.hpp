#pragma once

#include <cmath>

#include "platforms/fabric.hpp"

namespace weft {

/// A buffer must hold the flits that are sent while a credit comes back, or else its link stands idle.
struct CreditLoop {
  /// The longest of a fabric. `flits_on` gives that of one channel.
  template <class Flits>
  CreditLoop(const Fabric& fabric, const Flits& flits_on) {
    for (const Channel& each : fabric.channels) {
      if (!each.is_cable() || each.is_fat_pipe || flits_on(each) <= flits) continue;
      flits = std::ceil(flits_on(each));
      channel = each.name;
    }
  }

  /// No run has a thousand million flits on one wire.
  [[nodiscard]] std::size_t buffer(double least) const {
    return static_cast<std::size_t>(std::clamp(flits, least, 1e9));
  }

  double flits = 1;
  std::string channel;
};

}  // namespace weft
