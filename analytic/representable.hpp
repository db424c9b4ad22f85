#pragma once

#include "analytic/model.hpp"

namespace weft {

/// The same predictions, with a note in place of each value that overflowed or is not a number. In a system that
/// `can_saturate`, infinity stands for saturation and is kept.
[[nodiscard]] Curve only_representable(Curve curve, bool can_saturate);

/// A power of two near the longest of `times`. Counted in it, times can be squared whatever their size, and lose no
/// digit.
[[nodiscard]] Seconds time_unit_for(const std::vector<Seconds>& times);

}  // namespace weft
