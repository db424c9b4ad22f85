#pragma once

#include "validate/results.hpp"

namespace weft {

inline constexpr const char* measured_file = "measured.csv";

/// A row for each measurement and each source that has a value for it.
[[nodiscard]] std::string measured_text(const Results& results);

}  // namespace weft
