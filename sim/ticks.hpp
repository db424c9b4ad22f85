#pragma once

#include <cmath>
#include <cstdint>

#include "core/errors.hpp"
#include "core/units.hpp"

namespace weft {

/// Time as an integer, so that equal times tie exactly however they were reached.
using Ticks = std::int64_t;

/// Leaves room to add to any time below it.
inline constexpr Ticks end_of_time = Ticks{1} << 62U;

class TickScale {
 public:
  /// A tick is the power of ten that gives the shortest time that matters six or seven digits.
  explicit TickScale(Seconds shortest) : per_second_(std::pow(10.0, 6 - std::ceil(std::log10(shortest)))) {}

  /// For a system that has a clock of its own.
  [[nodiscard]] static TickScale of_cycle(Seconds cycle) {
    TickScale scale(cycle);
    scale.per_second_ = 1 / cycle;
    scale.tick_ = scale.cycle_ = cycle;
    return scale;
  }

  /// 0 unless a tick is a cycle.
  [[nodiscard]] Seconds cycle() const { return cycle_; }
  [[nodiscard]] double per_second() const { return per_second_; }
  [[nodiscard]] Seconds seconds(Ticks ticks) const { return static_cast<double>(ticks) * tick_; }

  [[nodiscard]] Ticks ticks(Seconds time) const {
    if (!(time * per_second_ < 0x1p56))
      refuse("a time of {} is too long beside the shortest one, about {}", format_quantity(time, Unit::seconds),
             format_quantity(cycle_ > 0 ? cycle_ : 1e6 * tick_, Unit::seconds));
    return std::llround(time * per_second_);
  }

 private:
  double per_second_;
  Seconds tick_ = 1 / per_second_;
  Seconds cycle_ = 0;
};

/// The time of an open system's arrivals, in ticks. A gap longer than the system needs to drain is cut to that length,
/// which changes nothing, and lets ticks stay fine at any load.
class ArrivalClock {
 public:
  /// Gaps of whole cycles must not lose one by rounding, so those are counted from the middle of a cycle.
  explicit ArrivalClock(TickScale scale) : scale_(scale), owed_(scale.cycle() > 0 ? 0.5 : 0) {}

  Ticks advance(Seconds gap, double ticks_to_drain) {
    // Fractions of a tick are carried over, so that rounding does not change the rate.
    owed_ += std::min(gap * scale_.per_second(), ticks_to_drain);
    if (owed_ > static_cast<double>(end_of_time - now_))
      refuse("the run outlasts the simulation's clock: lower run.max_samples, or bring the times closer together");
    const auto whole = static_cast<Ticks>(owed_);
    owed_ -= static_cast<double>(whole);
    return now_ += whole;
  }

  [[nodiscard]] Ticks now() const { return now_; }

 private:
  TickScale scale_;
  Ticks now_ = 0;
  double owed_;
};

}  // namespace weft
