#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/units.hpp"

namespace weft {

/// A drawing of a fabric and of how busy it was. It is about 1,000 units wide, and y goes up.
struct Picture {
  struct Position {
    double x = 0;
    double y = 0;

    auto operator<=>(const Position&) const = default;
  };
  /// A channel, or a class of channels.
  struct Arrow {
    std::string name;
    Position from;
    Position to;
    Ratio utilisation = 0;
    std::optional<Ratio> highest{};  ///< Of a class, whose `utilisation` is the mean.

    [[nodiscard]] Ratio peak() const { return highest.value_or(utilisation); }
  };
  /// The hosts or switches that one dot stands for in a picture by class.
  struct Dot {
    std::string name;
    Position at;
    double count = 0;
  };

  std::vector<Arrow> arrows{};
  std::vector<Dot> dots{};
  Ratio top_of_scale = 1;  ///< The utilisation that has the darkest colour.

  [[nodiscard]] bool is_by_class() const { return !dots.empty(); }
};

}  // namespace weft
