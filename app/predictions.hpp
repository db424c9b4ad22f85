#pragma once

#include "app/scenario/points.hpp"

namespace weft {

/// By point, and then in the order of the system's models.
[[nodiscard]] std::vector<std::vector<Prediction>> predict(const Scenario& scenario, const std::vector<Point>& points);

}  // namespace weft
