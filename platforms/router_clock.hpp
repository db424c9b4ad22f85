#pragma once

#include <cmath>

#include "platforms/fabric.hpp"

namespace weft {

/// A fabric's links in a router's cycles. A cycle is the time of a flit on the fastest link.
class RouterClock {
 public:
  RouterClock(const Fabric& fabric, Bytes flit_size) {
    for (const Channel& channel : fabric.channels) fastest_ = std::max(fastest_, channel.bandwidth);
    cycle_ = flit_size / fastest_;
  }

  [[nodiscard]] Seconds cycle() const { return cycle_; }
  /// From one flit to the next.
  [[nodiscard]] double period(const Channel& channel) const { return fastest_ / channel.bandwidth; }
  /// A whole number, and at least 1.
  [[nodiscard]] double latency(const Channel& channel) const {
    return std::max(1.0, std::ceil(channel.delay / cycle_ * (1 - 1e-9)));
  }

 private:
  BytesPerSecond fastest_ = 0;
  Seconds cycle_;
};

}  // namespace weft
