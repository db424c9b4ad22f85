#pragma once

#include "report/pictures/picture.hpp"
#include "validate/results.hpp"

namespace weft {

/// The point's utilisations on its fabric's graph. Empty if it has neither.
[[nodiscard]] Picture picture_of(const PointResult& point);

}  // namespace weft
