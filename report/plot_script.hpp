#pragma once

#include <string>
#include <vector>

#include "report/plot.hpp"
#include "report/tooltips.hpp"

namespace weft {

/// A gnuplot script, and the file `<plot name>.dat` that it reads.
struct PlotScript {
  std::string commands;
  std::string data;
  std::vector<Hint> hints;
};

[[nodiscard]] PlotScript script_for(const Plot& plot);

}  // namespace weft
