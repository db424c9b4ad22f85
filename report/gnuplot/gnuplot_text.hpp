#pragma once

#include <string>
#include <string_view>

#include "report/plot.hpp"

// What the scripts of plots and of pictures share.

namespace weft {

/// In the SVG's units, of which 120 make an inch.
struct PlotSize {
  int width;
  std::size_t plot_height;
  std::size_t letters_per_line;
};
[[nodiscard]] PlotSize size_of(const Plot& plot);

inline constexpr std::size_t line_height = 20;

/// As a string in which gnuplot expands nothing.
[[nodiscard]] std::string gnuplot_string(std::string_view text);

/// Sets the terminal, the output and the title. The title's lines add to `height`, and so do the free lines under it.
[[nodiscard]] std::string preamble(const Plot& plot, std::size_t height, double free_lines = 0);

}  // namespace weft
