#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/units.hpp"

namespace weft::optical_switch {

/// How often a packet finds something taken, and its mean time in the delay line for that if it may circle for ever.
struct Obstacle {
  Ratio blocked = 0;
  Seconds wait = 0;

  /// Both must be free.
  [[nodiscard]] Obstacle with(const Obstacle& other) const {
    return {1 - (1 - blocked) * (1 - other.blocked), wait + other.wait};
  }
};

/// What becomes of the packets that meet an obstacle.
struct Fate {
  Ratio loss = 0;
  Seconds wait = 0;  ///< Of all packets.
  Seconds survivors_wait = 0;
};

/// The formulas of a recycling delay line. docs/papers/optical-switch.md has their derivation.
class DelayLine {
 public:
  /// The lines are from the shortest to the longest.
  DelayLine(Seconds tuning, const std::vector<Seconds>& lines, std::optional<std::size_t> max_loops);

  /// The mean length of the loops that make up a mean wait.
  [[nodiscard]] Seconds loop_in(Seconds wait) const;

  /// A port that is busy for this share of the time, fed by `sources` whose own packets are at least `spacing` apart.
  [[nodiscard]] Obstacle port(Ratio load, double sources, Seconds spacing) const;
  /// The same where `from_trunk` of the load comes over one fibre, for the other packets and then for these.
  [[nodiscard]] std::pair<Obstacle, Obstacle> port_below_trunk(Ratio load, Ratio from_trunk, double sources,
                                                               Seconds spacing) const;
  /// A port fed by equal trunks alone.
  [[nodiscard]] Obstacle port_above_trunks(Ratio load, double trunks) const;
  /// Any port of several, each of which is this obstacle.
  [[nodiscard]] Obstacle any_of(double ports, const Obstacle& each) const;
  /// A fibre on which `busy` of the wavelengths are held on average, each for `holding`.
  [[nodiscard]] Obstacle wavelengths(double busy, std::size_t count, Seconds holding) const;

  [[nodiscard]] Fate fate(const Obstacle& obstacle) const;

 private:
  [[nodiscard]] Obstacle poisson(Ratio load) const;

  Seconds tuning_;
  Seconds loop_;        ///< On average, up to the first try after a tuning.
  Seconds later_loop_;  ///< The same after a whole tuning.
  std::optional<std::size_t> max_loops_;
  Seconds first_retry_;  ///< The mean time from meeting a tuning to the first try after it.
};

}  // namespace weft::optical_switch
