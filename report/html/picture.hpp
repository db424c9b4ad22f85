#pragma once

#include <string>

#include "report/plot.hpp"

namespace weft {

/// A plot's picture of the fabric, with its scale of colours.
[[nodiscard]] std::string picture_html(const Plot& plot);

}  // namespace weft
