#pragma once

#include "report/plot.hpp"
#include "validate/designs.hpp"

namespace weft {

/// The objective against the binding constraint, with the front of best designs.
[[nodiscard]] Plot designs_figure(const DesignSearch& search);

}  // namespace weft
