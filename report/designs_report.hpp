#pragma once

#include "report/html/page.hpp"
#include "validate/designs.hpp"

namespace weft {

/// The answer first, and then how it was reached.
[[nodiscard]] std::vector<std::string> findings(const DesignSearch& search);
/// The simulated designs, the best first.
[[nodiscard]] Table simulated_designs(const DesignSearch& search);
/// Each reason why designs cannot be built, with the first such design.
[[nodiscard]] Table obstacles(const DesignSearch& search);

[[nodiscard]] Page report_of(const DesignSearch& search);

}  // namespace weft
