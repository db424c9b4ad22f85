#pragma once

#include <vector>

#include "validate/results.hpp"

namespace weft {

/// Of the points that pass `test`, those whose details the report shows, 32 at most. Along a numeric axis that is each
/// curve's last point short of saturation, and along any other axis every point.
[[nodiscard]] std::vector<const PointResult*> detailed_points(const Results& results,
                                                              bool (*test)(const PointResult& point));

/// The points whose fabric the report draws.
[[nodiscard]] std::vector<const PointResult*> pictured_points(const Results& results);

/// A picture has far more rows than all of a point's other details, so only those points keep theirs.
void drop_other_pictures(Results& results);

}  // namespace weft
