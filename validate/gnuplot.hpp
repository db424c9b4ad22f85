#pragma once

#include <map>
#include <string>
#include <vector>

#include "validate/folder.hpp"
#include "validate/plot.hpp"

namespace weft {

/// Thrown where gnuplot is missing or fails. The results are safe by then.
class PlotError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class GnuplotMissing : public PlotError {
 public:
  GnuplotMissing() : PlotError("gnuplot is not installed, so there are no plots: install the package gnuplot-nox") {}
};

/// Writes each plot's script, data and SVG under `plots/`, and the other formats asked for. Returns the SVG texts by
/// name.
std::map<std::string, std::string> draw(const std::vector<Plot>& plots, const Folder& folder,
                                        const std::vector<std::string>& formats);

}  // namespace weft
