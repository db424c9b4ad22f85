#include "report/html/ticks.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "report/html/canvas.hpp"

namespace weft {
namespace {

/// 1, 2, 5, 10, 20 and so on, with 1 at place 0.
double round_number(int place) {
  const int power = static_cast<int>(std::floor(place / 3.0));
  return std::array{1, 2, 5}.at(static_cast<std::size_t>(place - 3 * power)) * std::pow(10, power);
}

/// Each step of `coarseness` leaves about half as many.
Ticks even_ticks(const FittedAxis& axis, int coarseness) {
  const auto [low, high] = axis.range();
  const double step = round_number(static_cast<int>(std::floor(3 * std::log10((high - low) / 10))) + coarseness);
  const int digits = 2 + static_cast<int>(std::log10(std::max({step, -low, high}) / step));
  Ticks found{{}, axis.label()};
  const double first = std::ceil(low / step - 1e-9);
  for (int i = 0; i < 30 && (first + i) * step <= high + 1e-9 * step; ++i) {
    const double value = (first + i) * step;
    found.ticks.push_back({axis.place_of(value * axis.scale().factor), format_number(value, digits)});
  }
  return found;
}

/// They span several multiples of the unit, so each has its own.
Ticks logarithmic_ticks(const FittedAxis& axis, int coarseness) {
  const double low = axis.range().first * axis.scale().factor;
  const double high = axis.range().second * axis.scale().factor;
  const int stride = std::max(1, 3 * coarseness);
  Ticks found{{}, axis.given().label};
  for (auto place = static_cast<int>(std::floor(3 * std::log10(low))) - 1; round_number(place) <= high; ++place)
    if (const double value = round_number(place); place % stride == 0 && value >= low)
      found.ticks.push_back({axis.place_of(value), format_quantity(value, axis.given().unit)});
  return found;
}

/// `gap` gives the pixels that neighbours need.
Ticks finest_ticks(const FittedAxis& axis, double pixels, double (*gap)(const Ticks&)) {
  const bool is_wide = axis.logarithmic() && axis.range().second > 6 * axis.range().first;
  for (int coarseness = 0;; ++coarseness) {
    Ticks found = is_wide ? logarithmic_ticks(axis, coarseness) : even_ticks(axis, coarseness);
    const auto too_close = [&](const Tick& a, const Tick& b) { return (b.place - a.place) * pixels < gap(found); };
    if (std::ranges::adjacent_find(found.ticks, too_close) == found.ticks.end()) return found;
  }
}

}  // namespace

std::size_t Ticks::longest_text() const {
  std::size_t longest = 0;
  for (const Tick& tick : ticks) longest = std::max(longest, display_width(tick.text));
  return longest;
}

Ticks ticks_across(const FittedAxis& axis) {
  return finest_ticks(axis, 250,
                      [](const Ticks& ticks) { return letter_width * static_cast<double>(ticks.longest_text()) + 6; });
}

Ticks ticks_upwards(const FittedAxis& axis) {
  return finest_ticks(axis, 250, [](const Ticks&) { return 26.0; });
}

}  // namespace weft
