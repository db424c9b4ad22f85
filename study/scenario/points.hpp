#pragma once

#include <cstdint>

#include "study/scenario/scenario.hpp"

namespace weft {

/// One combination of a scenario's cases and swept values.
struct Point {
  Values values;                   ///< Every parameter has one. A file is given by the path at which to read it.
  std::vector<Value> coordinates;  ///< Along the scenario's axes, as results show them.
};

/// The last swept key changes fastest. Refuses combinations that the system objects to.
[[nodiscard]] std::vector<Point> points_of(const Scenario& scenario);

/// "file:line" at which a point got its value of a key.
[[nodiscard]] std::string place_of(const Scenario& scenario, const Point& point, const std::string& key);

/// From the run's seed and the values that differ from the defaults, so that a new parameter changes no old result.
[[nodiscard]] std::uint64_t seed_of(const System& system, const Values& values, std::uint64_t run_seed);

/// A text that is equal for values that agree on the parameters that `counts` picks.
[[nodiscard]] std::string fingerprint(const System& system, const Values& values,
                                      const std::function<bool(const Parameter&)>& counts);

/// The same for the parameters that make the platform.
[[nodiscard]] std::string platform_fingerprint(const System& system, const Values& values);

}  // namespace weft
