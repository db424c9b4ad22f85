#pragma once

#include "study/search/space.hpp"

namespace weft {

/// Finds the highest point on ever finer grids, since noisy heights would mislead a line search. The interval holds
/// every place whose height cannot be told from the best.
[[nodiscard]] SearchResult find_peak(const SearchSpace& space,
                                     const std::function<std::optional<Interval>(double)>& height_of);

}  // namespace weft
