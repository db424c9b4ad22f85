#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "output/folder.hpp"
#include "report/plot.hpp"

namespace weft {

/// Thrown where gnuplot is missing or fails. The results are safe by then.
class PlotError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs gnuplot with these arguments in this folder, or throws `PlotError`. The caller supplies it, so that drawing
/// starts no process itself.
using RunGnuplot = std::function<void(const std::vector<std::string>& arguments, const Path& folder)>;

/// Writes each plot's script, data and SVG under `plots/`, and the other formats asked for. Returns the SVG texts by
/// name.
std::map<std::string, std::string> draw(const std::vector<Plot>& plots, const Folder& folder,
                                        const std::vector<std::string>& formats, const RunGnuplot& run_gnuplot);

}  // namespace weft
