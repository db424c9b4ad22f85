#pragma once

#include <string>

#include "report/plot.hpp"

namespace weft {

/// A figure's numbers in base units, with one row for each mark.
[[nodiscard]] std::string plot_csv(const Plot& plot);

}  // namespace weft
