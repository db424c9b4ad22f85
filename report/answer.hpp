#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"

namespace weft {

/// How the curves or designs of a run compare: which saturates first, and which is best and where. Empty if there is
/// only one.
[[nodiscard]] std::vector<std::string> answer_sentences(const Results& results, const Metric& metric);

/// The same with a row for each curve, or for each point of a search.
[[nodiscard]] Table answer_table(const Results& results, const Metric& metric);

}  // namespace weft
