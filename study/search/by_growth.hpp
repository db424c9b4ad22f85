#pragma once

#include "core/growth.hpp"
#include "study/search/space.hpp"

namespace weft {

/// What a probe at one load has shown.
struct GrowthReading {
  double load;
  bool is_past;  ///< It is saturated or deadlocked.
  Growth growth;
};

struct GrowthSearch {
  double capacity;  ///< The limit is known to be no higher.
  Ratio precision;  ///< Of the bracket's ends about its middle.
  bool has_like_senders;
  /// Runs a probe at each load, all at once, to this resolution.
  std::function<std::vector<GrowthReading>(const std::vector<double>& loads, Ratio resolution)> probe;
  /// Is told of the bracket after each round, and of how many times that round's work is left. Returns whether to go
  /// on.
  std::function<bool(const SearchResult& so_far, double work_left)> progress;
};

/// Finds the highest stable load in rounds of two probes, one on each side of the best guess so far. A probe's rate of
/// growth gives the next guess, and a load that is surely stable. Each round resolves more finely than the last.
[[nodiscard]] SearchResult find_by_growth(const GrowthSearch& search);

}  // namespace weft
