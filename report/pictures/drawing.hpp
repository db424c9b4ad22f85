#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "report/pictures/picture.hpp"

namespace weft {

/// From idle to the top of the scale. They go from light to dark, so that they read in grey too.
inline constexpr std::array<std::uint32_t, 4> utilisation_colours{0xd9dde3, 0xf2b950, 0xD55E00, 0x4a0d2e};

/// The lines and labels of a picture, for gnuplot and the page alike.
struct Drawing {
  using Position = Picture::Position;
  struct Label {
    std::string text;
    Position at;
    bool is_on_the_right;
  };

  explicit Drawing(const Picture& picture);

  [[nodiscard]] double width() const { return high.x - low.x; }
  [[nodiscard]] double height() const { return high.y - low.y; }
  /// With so many arrows, their heads would hide them.
  [[nodiscard]] bool is_dense() const { return arrows.size() > 400; }

  std::vector<Picture::Arrow> arrows;  ///< The busiest comes last, and so lies on top.
  std::vector<std::pair<Position, Position>> dotted_lines;
  std::vector<Label> labels;
  std::vector<std::pair<Position, Ratio>> dots;  ///< Each with its size. The end of a single link is smaller.
  Position low{infinity, infinity};
  Position high{-infinity, -infinity};
};

/// An arrow bends to its right, so that the two ways over a link lie apart, and a long link clears the short ones.
[[nodiscard]] Picture::Position along(const Picture::Arrow& arrow, Ratio share);

[[nodiscard]] std::string as_percentage(Ratio utilisation);

}  // namespace weft
