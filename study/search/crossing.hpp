#pragma once

#include "study/search/space.hpp"

namespace weft {

/// On which side of the limit a value lies. A run that is too short or too noisy is evidence for neither.
enum class Side { within, past, undecided };

/// Gives nothing for a value that cannot be tried.
using SideOf = std::function<std::optional<Side>(double)>;

/// Finds where `side_of` changes, by bracketing and then bisecting. For whole numbers the limit is the last that is not
/// past. `progress` is told of the bracket after each probe.
[[nodiscard]] SearchResult find_crossing(const SearchSpace& space, const SideOf& side_of,
                                         const std::function<void(const SearchResult&)>& progress);

}  // namespace weft
