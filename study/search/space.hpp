#pragma once

#include <functional>
#include <optional>

#include "core/outcome.hpp"
#include "core/parameter.hpp"

namespace weft {

/// The values of one parameter among which to search.
struct SearchSpace {
  double start = 0;
  Range range{};
  bool is_integer = false;
  Ratio tolerance = 0;                   ///< The relative width of the bracket at which to stop.
  bool only_rises = false;               ///< Whether the limit is known to be passed by going up.
  std::function<bool(double)> admits{};  ///< Whether a value can be tried. If empty, all in the range can.

  /// The nearest value that can be tried, if there is one close by.
  [[nodiscard]] std::optional<double> nearest_allowed(double value) const;
};

struct SearchResult {
  std::optional<Interval> limit{};
  // The nearest values tried on each side. With no limit, the lowest and the highest that were tried.
  double within = 0;
  double past = 0;
  bool all_past = false;
};

}  // namespace weft
