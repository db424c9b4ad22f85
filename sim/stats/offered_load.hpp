#pragma once

#include <string>
#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// A run is trusted once it has lasted this many times its longest time scale.
inline constexpr double many_times = 20;

struct TimeScale {
  std::string name;
  Seconds length = 0;
};

[[nodiscard]] inline TimeScale longer(const TimeScale& a, const TimeScale& b) { return b.length > a.length ? b : a; }

/// A channel, port or server, for which messages queue.
struct Station {
  std::string name;
  Ratio load = 0;
  Seconds holding = 0;   ///< By one message.
  Ratio crossed_by = 1;  ///< The share of all messages that cross it or one of its class.
};

/// The time in which a queue under Poisson arrivals forgets its past. It only sets how long a run must be.
[[nodiscard]] inline Seconds relaxation_time(Ratio load, Seconds holding) {
  // At full load it is endless. This bound still tells which of two full stations is the slower.
  const Ratio idle = std::max(1 - load, 1e-9);
  return holding * load / (idle * idle);
}

/// What the senders of an open system ask of it, counted before the run.
struct OfferedLoad {
  std::size_t senders = 1;
  PerSecond births = 0;  ///< By all senders together.
  std::string busiest{};
  Interval load{};    ///< Work offered to the busiest station, per unit of time. Exact, unless routes were sampled.
  Station slowest{};  ///< The one with the longest relaxation time.
  /// Whether a station can stand idle or be held for want of another, or is left out of `load`. If not, the offered
  /// load decides stability.
  bool can_block = false;
  bool has_like_senders = false;    ///< Then an overload anywhere is one everywhere.
  bool can_divert = false;          ///< Whether messages go another way when a queue grows.
  bool slows_with_backlog = false;  ///< The simulation does, so a saturated run must end early.
  Ratio largest_over_mean = 1;      ///< Of the messages' sizes.
  double dispersion = 1;            ///< How much the work in a long time varies. Bursts and mixed sizes raise it.
  TimeScale filling{};              ///< The longest trip, delay line or burst cycle.
  TimeScale rare_hop{};             ///< The time between those slow hops without which the mean latency would be off.

  /// Exactly full load is not stable either, and must not pass for less by rounding.
  [[nodiscard]] bool is_overload() const { return load.low >= 1 - 1e-9; }
  [[nodiscard]] bool is_within_capacity() const { return load.high < 1 - 1e-9; }

  [[nodiscard]] std::vector<Detail> details() const {
    return {{tables::offered, busiest, "load", Unit::ratio, load.value},
            {tables::offered, busiest, "low", Unit::ratio, load.low},
            {tables::offered, busiest, "high", Unit::ratio, load.high}};
  }
};

}  // namespace weft
