#pragma once

#include <algorithm>
#include <tuple>

#include "core/outcome.hpp"

namespace weft {

/// A peak may lie at any place whose height cannot be told from the best. `heights` holds places with their heights.
[[nodiscard]] Interval place_of_peak(const auto& heights, double best_place, const Interval& best_height) {
  Interval peak = Interval::around(best_place, 0);
  for (const auto& [place, height] : heights)
    if (height.high >= best_height.low) std::tie(peak.low, peak.high) = std::minmax({peak.low, peak.high, place});
  return peak;
}

}  // namespace weft
