#pragma once

#include <string>

#include "report/plot.hpp"

namespace weft {

/// A gnuplot script, and the file `<plot name>.dat` that it reads.
struct PlotScript {
  std::string commands;
  std::string data;
};

[[nodiscard]] PlotScript script_for(const Plot& plot);

}  // namespace weft
