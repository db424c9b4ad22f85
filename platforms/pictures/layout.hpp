#pragma once

#include <vector>

#include "core/message.hpp"
#include "core/picture.hpp"
#include "platforms/wiring.hpp"

namespace weft {

/// Where to draw each host and switch of a fabric's wiring: on a grid, in levels, or else round a circle.
/// Empty for a grid of more than three dimensions.
[[nodiscard]] std::vector<Picture::Position> lay_out(const Wiring& wiring, const HostLayout& shape);

}  // namespace weft
