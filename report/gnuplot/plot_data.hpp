#pragma once

#include <string>
#include <vector>

#include "report/fitted_axis.hpp"

// The blocks of a plot's data file. They hold values alone: what only the drawing needs is in the script.

namespace weft {

/// The comments that name a block and its columns.
[[nodiscard]] std::string block_heading(const std::string& name, const std::vector<std::string>& columns);

/// A row of numbers, and a comment if there is one.
[[nodiscard]] std::string data_row(const std::vector<double>& numbers, const std::string& comment = "");

[[nodiscard]] std::string data_block(const Trace& trace, const FittedAxis& x, const FittedAxis& y);

/// The cells of a heat map.
[[nodiscard]] std::string data_block(const Plot& plot, const FittedAxis& x, const FittedAxis& y);

}  // namespace weft
