#pragma once

#include <cstdint>

#include "study/scenario/scenario.hpp"

namespace weft {

/// One combination of a scenario's cases and swept values.
struct Point {
  Values values;                   ///< Every parameter has one. A file is given by the path at which to read it.
  std::vector<Value> coordinates;  ///< Along the scenario's axes, as results show them.
};

/// What to do with combinations of values that cannot be built.
enum class BadPoints { refuse, keep };

/// The last swept key changes fastest. If the system objects to every combination, that is refused in any case.
[[nodiscard]] std::vector<Point> points_of(const Scenario& scenario, BadPoints bad_points = BadPoints::refuse);

/// "file:line" at which a point got its value of a key.
[[nodiscard]] std::string place_of(const Scenario& scenario, const Point& point, const std::string& key);

/// From the run's seed and the values that differ from the defaults, so that a new parameter changes no old result.
/// Under common random numbers no value counts.
[[nodiscard]] std::uint64_t seed_of(const Scenario& scenario, const Values& given);

/// Where the files of a case's points give a key that the user has left out, sets it in those points and in the case.
void take_defaults_in_files(Scenario& scenario, std::vector<Point>& points);

}  // namespace weft
