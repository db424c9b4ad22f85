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
  Ratio tolerance = 0;                   ///< Of the bracket's width.
  bool only_rises = false;               ///< Whether the limit is known to be passed by going up.
  std::function<bool(double)> admits{};  ///< May be empty.
};

struct Side {
  bool is_past;
  bool is_sure = true;
};

struct Found {
  std::optional<Interval> limit{};
  // The nearest values tried on each side. With no limit, the lowest and the highest.
  double within = 0;
  double past = 0;
  bool all_past = false;
};

/// Brackets and bisects. For whole numbers the limit is the last that is not past. Its interval reaches to the nearest
/// sure answers. `side_of` gives nothing for a value that cannot be tried.
[[nodiscard]] Found find_crossing(const SearchSpace& space, const std::function<std::optional<Side>(double)>& side_of);

/// The highest point, on ever finer grids. Its interval holds all that cannot be told from it.
[[nodiscard]] Found find_peak(const SearchSpace& space,
                              const std::function<std::optional<Interval>(double)>& height_of);

}  // namespace weft
