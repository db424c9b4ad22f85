#pragma once

#include <string>

#include "report/plot.hpp"

namespace weft {

/// A plot of lines, markers or bars, with its axes and its legend.
[[nodiscard]] std::string chart_html(const Plot& plot);

/// A sample of a trace's line, marker or bar.
[[nodiscard]] std::string swatch_html(const Trace& trace);

}  // namespace weft
