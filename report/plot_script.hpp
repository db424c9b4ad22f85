#pragma once

#include <string>

#include "report/plot.hpp"

namespace weft {

/// A gnuplot script, and the file `<plot name>.dat` that it reads.
struct PlotScript {
  /// A point that shows its values on hover. Its place is in shares of the plot's area, from the bottom left.
  struct Hint {
    Ratio x;
    Ratio y;
    std::string text;
  };

  std::string commands;
  std::string data;
  std::vector<Hint> hints;
};

[[nodiscard]] PlotScript script_for(const Plot& plot);

}  // namespace weft
