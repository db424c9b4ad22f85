#pragma once

#include "validate/results.hpp"

namespace weft {

/// Merges the runs that are plotted along the same key. Each curve of each run becomes a case, under the run's name.
[[nodiscard]] std::vector<Results> overlays_of(const std::vector<Results>& runs, const std::vector<std::string>& names);

}  // namespace weft
