#pragma once

#include "core/csv.hpp"

namespace weft {

/// The cells of a text that `csv_line` has written.
[[nodiscard]] std::vector<Cells> csv_rows(std::string_view text);

}  // namespace weft
