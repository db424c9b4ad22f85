#pragma once

#include <functional>
#include <string>

#include "core/files.hpp"
#include "core/outcome.hpp"

namespace weft {

/// What a piece of work cost, in a process of its own.
struct Cost {
  double count = 0;  ///< Of what the work does: messages, accesses, sleeps.
  Seconds time = 0;
  Bytes memory = 0;  ///< The process's peak.

  [[nodiscard]] PerSecond rate() const { return count / time; }
};

/// `work` sets itself up, and then returns `timed(…)`. The cost is that of the quickest of `rounds`.
[[nodiscard]] Cost measure(const std::function<Cost()>& work, int rounds = 3);

/// The processor time of `work`, which returns its count.
[[nodiscard]] Cost timed(const std::function<double()>& work);

/// The wall time of a whole command of the program on a scenario of `points` points, with no report.
[[nodiscard]] Cost command_cost(const std::string& command, const std::string& scenario, double points, int jobs = 1);

using Count = std::function<double(const Estimates&)>;

/// Counts one item of the details table `messages`.
[[nodiscard]] Count counting(const std::string& item);

/// Simulates the one point of a scenario given as text. Loading the platform counts toward the memory alone.
[[nodiscard]] Cost simulation_cost(const std::string& scenario, int rounds = 3,
                                   const Count& count = counting("delivered"));

}  // namespace weft
