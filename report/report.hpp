#pragma once

#include "report/html/page.hpp"
#include "validate/results.hpp"

namespace weft {

[[nodiscard]] Page report_of(const Results& results);

/// Several runs in one report, each under its name. Those along the same key share their plots.
[[nodiscard]] Page report_of(const std::vector<Results>& runs, const std::vector<std::string>& names);

}  // namespace weft
