#pragma once

#include <utility>

#include <boost/math/tools/roots.hpp>

namespace weft {

/// Narrows a bracket until it is at most `width` wide. `residual` is positive below the root. It is never evaluated at
/// the ends, where a model may be undefined; if it keeps one sign, the bracket closes in on an end.
template <class Residual>
[[nodiscard]] std::pair<double, double> bracket_of_root(const Residual& residual, double low, double high,
                                                        double width) {
  const auto sign = [&](double x) {
    if (x == low) return 1.0;
    if (x == high) return -1.0;
    return residual(x) > 0 ? 1.0 : -1.0;
  };
  const auto is_narrow = [&](double from, double to) { return to - from <= width; };
  return boost::math::tools::bisect(sign, low, high, is_narrow);
}

}  // namespace weft
