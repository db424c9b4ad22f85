#pragma once

#include <string>
#include <vector>

#include "validate/results.hpp"

namespace weft {

/// The three sentences at most that open the report of one curve.
[[nodiscard]] std::string summary_of(const Results& results);

/// For each model: at how many of all points it holds, which way it errs, and which terms are to blame where it is
/// worst.
[[nodiscard]] std::vector<std::string> model_summaries(const Results& results, const Metric& metric);

}  // namespace weft
