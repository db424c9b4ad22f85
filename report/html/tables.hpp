#pragma once

#include <string>

#include "report/plot.hpp"
#include "report/table.hpp"

namespace weft {

[[nodiscard]] std::string table_html(const Table& table);

/// A plot's map of errors, as a table whose cells have their values and colours.
[[nodiscard]] std::string map_html(const Plot& plot);

}  // namespace weft
