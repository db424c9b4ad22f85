#pragma once

#include <cmath>
#include <compare>

#include "core/units.hpp"

namespace weft {

/// A time since the start, with about 31 digits, so that a nanosecond still counts after years. It is the sum of two
/// doubles: the nearest one, and what that leaves over.
class Instant {
 public:
  Instant() = default;

  [[nodiscard]] Seconds seconds() const { return nearest_; }
  /// A shorter interval may be lost in rounding at this time.
  [[nodiscard]] Seconds resolution() const { return 1e-31 * nearest_; }

  /// How far this is into a cycle that has repeated since time 0. From 0 to `period`.
  [[nodiscard]] Seconds phase(Seconds period) const {
    const Seconds sum = std::fmod(nearest_, period) + std::fmod(rest_, period);
    if (sum < 0) return sum + period;
    return sum < period ? sum : sum - period;
  }

  [[nodiscard]] Instant operator+(Seconds delay) const {
    // Knuth's two-sum, which finds the rounding error of an addition exactly.
    const Seconds sum = nearest_ + delay;
    const Seconds added = sum - nearest_;
    const Seconds rest = rest_ + ((nearest_ - (sum - added)) + (delay - added));
    const Seconds nearest = sum + rest;
    return {nearest, rest - (nearest - sum)};
  }

  [[nodiscard]] Seconds operator-(const Instant& earlier) const {
    return (nearest_ - earlier.nearest_) + (rest_ - earlier.rest_);
  }

  auto operator<=>(const Instant&) const = default;

 private:
  Instant(Seconds nearest, Seconds rest) : nearest_(nearest), rest_(rest) {}

  Seconds nearest_ = 0;
  Seconds rest_ = 0;
};

}  // namespace weft
