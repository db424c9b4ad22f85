#pragma once

#include <functional>
#include <optional>

#include "core/outcome.hpp"
#include "core/parameter.hpp"
#include "validate/found_limit.hpp"

namespace weft {

/// The values of one parameter among which to search.
struct SearchSpace {
  double start = 0;
  Range range{};
  bool is_integer = false;
  Ratio tolerance = 0;                   ///< The relative width of the bracket at which to stop.
  bool only_rises = false;               ///< Whether the limit is known to be passed by going up.
  std::function<bool(double)> admits{};  ///< Whether a value can be tried. If empty, all in the range can.

  [[nodiscard]] bool allows(double value) const { return range.contains(value) && (!admits || admits(value)); }
  /// The nearest value that can be tried, if there is one close by.
  [[nodiscard]] std::optional<double> nearest_allowed(double value) const;
};

struct SearchResult {
  std::optional<Bracket> bracket{};  ///< Nothing if the range has no limit in it.
  double value = 0;                  ///< The best guess, if the bracket has both ends.
  // The nearest values that were found on each side.
  std::optional<double> within{};
  std::optional<double> past{};
  // Of all that were tried.
  double lowest = 0;
  double highest = 0;
};

}  // namespace weft
