#include "study/search/space.hpp"

#include <algorithm>
#include <cmath>

namespace weft {

std::optional<double> SearchSpace::nearest_allowed(double value) const {
  if (range.excludes_high && value >= range.high) value = range.high * 0.999;
  value = std::clamp(value, range.low, range.high);
  value = is_integer ? std::round(value) : round_to_digits(value, 12);
  if (allows(value)) return value;
  if (is_integer && allows(value + 1)) return value + 1;
  if (is_integer && allows(value - 1)) return value - 1;
  return {};
}

}  // namespace weft
