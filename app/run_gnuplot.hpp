#pragma once

#include "report/gnuplot/gnuplot.hpp"

namespace weft {

class GnuplotMissing : public PlotError {
 public:
  GnuplotMissing() : PlotError("gnuplot is not installed, so there are no plots: install the package gnuplot-nox") {}
};

/// Runs the gnuplot on the PATH. Throws `GnuplotMissing` if there is none, and `PlotError` if it fails.
void run_gnuplot(const std::vector<std::string>& arguments, const Path& folder);

}  // namespace weft
