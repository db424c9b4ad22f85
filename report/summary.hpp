#pragma once

#include <string>

#include "validate/results.hpp"

namespace weft {

/// The three sentences at most that open a report. Where several curves were simulated, they speak of all of them.
[[nodiscard]] std::string summary_of(const Results& results, const Metric& metric);

}  // namespace weft
