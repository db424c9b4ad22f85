#pragma once

#include <string>
#include <vector>

#include "report/fitted_axis.hpp"

namespace weft {

struct Tick {
  Ratio place;
  std::string text;
};

/// The round values of a numeric axis, and its name.
struct Ticks {
  std::vector<Tick> ticks;
  std::string name;

  [[nodiscard]] std::size_t longest_text() const;
};

/// As many as fit side by side on a phone.
[[nodiscard]] Ticks ticks_across(const FittedAxis& axis);
[[nodiscard]] Ticks ticks_upwards(const FittedAxis& axis);

}  // namespace weft
