#pragma once

#include "study/search/space.hpp"

namespace weft {

/// On which side of the limit a value lies. A simulation may be too noisy to be sure.
struct Side {
  bool is_past;
  bool is_sure = true;
};

/// Finds where `side_of` changes, by bracketing and then bisecting. `side_of` gives nothing for a value that cannot be
/// tried. For whole numbers the limit is the last that is not past. Its interval reaches to the nearest sure answers.
[[nodiscard]] SearchResult find_crossing(const SearchSpace& space,
                                         const std::function<std::optional<Side>(double)>& side_of);

}  // namespace weft
