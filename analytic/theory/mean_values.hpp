#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/units.hpp"

namespace weft {

/// Queues that serve first come, first served, and classes of customer that go round among them.
struct QueueingNetwork {
  /// What a customer asks of one station in a round, on average.
  struct Visits {
    std::uint32_t station;
    double count;
    Seconds work;
    double square;  ///< Of each service's time, summed.
  };
  struct Class {
    Seconds delay = 0;  ///< A round, if it meets no queue.
    std::vector<Visits> visits{};
  };
  struct Station {
    /// What is left of the service that an arrival meets, over its mean: 1 if it is exponential, and ½ if constant.
    double residual = 1;
    Ratio efficiency = 1;     ///< It is full at this utilisation.
    std::size_t servers = 1;  ///< The visits' times are divided by them already.
    bool is_reported_apart = false;
  };

  /// Times are means over all rounds.
  struct Solution {
    PerSecond rounds = 0;
    Seconds delay = 0;
    Seconds wait = 0;
    Seconds wait_apart = 0;
    std::vector<Ratio> utilisations{};  ///< By station.
  };

  /// Each class makes its rounds at a fixed rate. The waits are infinite if a station is full.
  [[nodiscard]] Solution open(const std::vector<PerSecond>& rates) const;
  /// Each has so many customers. This is Schweitzer's approximate mean value analysis.
  [[nodiscard]] Solution closed(double customers) const;

  std::vector<Class> classes;
  std::vector<Station> stations;
};

}  // namespace weft
