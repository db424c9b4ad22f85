#pragma once

#include "study/scenario/points.hpp"

namespace weft {

/// What a design's fabric shows, with no model and no simulation.
struct Survey {
  std::string obstacle{};  ///< Why it cannot be built, or cannot be judged.
  Quantities exact{};      ///< Those of the goal's names that are known.
};

/// Refuses a goal that names a metric or a key which has a value at none of the points.
void check_goal(const Scenario& scenario, const std::vector<Point>& points);

[[nodiscard]] Survey survey_of(const Scenario& scenario, const Point& point);

/// Equal for designs that differ only in keys that affect neither the run nor the goal.
[[nodiscard]] Values identity_of(const Scenario& scenario, const Point& point);

}  // namespace weft
