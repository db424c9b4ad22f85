#pragma once

#include "study/scenario/points.hpp"

namespace weft {

/// A point's values, with those filled in that its keys take from others, and the metrics that need no run.
[[nodiscard]] Values values_in_force(const Scenario& scenario, const Point& point);

/// Gives each point of the results the measured rows that have its values. Returns a caution if some join no point.
std::string join_measurements(const Scenario& scenario, const std::vector<Point>& points, Results& results);

}  // namespace weft
