#pragma once

#include <string>
#include <vector>

namespace weft {

/// What one mark of a plot says on hover. Its place is in shares of the plot's area, from the bottom left.
struct Hint {
  double x;
  double y;
  std::string text;
};

/// The edges of a plot's area in its SVG, where y runs down.
struct PlotArea {
  double left = 0;
  double right = 0;
  double bottom = 0;
  double top = 0;
};

/// Unseen SVG circles to lay over the marks. A browser shows only the topmost circle's tooltip, so each one lists all
/// marks that a pointer inside it could be on, the nearest first.
[[nodiscard]] std::string tooltips(std::vector<Hint> hints, const PlotArea& area);

}  // namespace weft
