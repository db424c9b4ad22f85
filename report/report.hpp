#pragma once

#include "report/page.hpp"
#include "validate/results.hpp"

namespace weft {

[[nodiscard]] Page report_of(const Results& results);

/// Several runs in one report. Those along the same key share their plots.
[[nodiscard]] Page report_of(const std::vector<Results>& runs);

}  // namespace weft
