#pragma once

#include "report/plot.hpp"
#include "validate/plot_settings.hpp"

namespace weft {

/// Applies the user's title, labels, ranges, scales and width.
void apply(const PlotSettings& settings, Plot& plot);

}  // namespace weft
