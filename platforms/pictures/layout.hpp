#pragma once

#include <vector>

#include "core/picture.hpp"
#include "platforms/fabric.hpp"

namespace weft {

/// Where to draw each host and switch of a fabric's wiring: on a grid, in levels, or else round a circle.
/// Empty for a grid of more than three dimensions.
[[nodiscard]] std::vector<Picture::Position> lay_out(const Fabric& fabric);

}  // namespace weft
