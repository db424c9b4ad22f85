#pragma once

#include "validate/results.hpp"

namespace weft {

/// Merges the runs that are plotted along the same key. Each curve of each run becomes a case.
[[nodiscard]] std::vector<Results> overlays_of(const std::vector<Results>& runs);

}  // namespace weft
