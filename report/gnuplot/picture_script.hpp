#pragma once

#include "report/gnuplot/plot_script.hpp"

namespace weft {

/// Draws a plot's picture of the fabric.
[[nodiscard]] PlotScript picture_script(const Plot& plot);

}  // namespace weft
