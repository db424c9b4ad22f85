#pragma once

#include <functional>
#include <vector>

namespace weft {

using Numbers = std::vector<double>;

/// The point near `start` at which the sum of the residuals' squares is least, by Levenberg and Marquardt's method.
[[nodiscard]] Numbers least_squares(const std::function<Numbers(const Numbers&)>& residuals, const Numbers& start);

/// The length of what is left of a vector once its share in the others has been taken out.
[[nodiscard]] double length_apart_from(const Numbers& vector, const std::vector<Numbers>& others);

}  // namespace weft
