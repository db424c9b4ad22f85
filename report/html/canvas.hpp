#pragma once

#include <string>
#include <string_view>

#include "core/units.hpp"

namespace weft {

/// In pixels: the most that a letter of a figure takes on average, in any usual font.
inline constexpr double letter_width = 7.2;

/// An SVG that stretches to any width while its text, lines and markers keep their size. So a place in it is a share
/// of its width and of its height, from the bottom left.
class Canvas {
 public:
  struct Place {
    Ratio x;
    Ratio y;
  };
  /// In pixels.
  struct Room {
    double left = 4;
    double top = 8;
    double bottom = 4;
    double least_width = 0;  ///< In a narrower space it scrolls.
  };

  /// A step of a path, such as `M` or `L`.
  [[nodiscard]] static std::string step(std::string_view command, Place to);
  [[nodiscard]] static std::string rectangle(Place one_corner, Place other);

  /// What follows belongs to a series, which the legend can hide. `attributes` are those of its group.
  void begin_series(const std::string& attributes);
  void path(std::string_view steps, std::string_view attributes);
  /// `shape` is an id in the page's definitions. `up` is in pixels.
  void mark(Place at, std::string_view shape, double up = 0);
  /// `anchor` is `start`, `middle` or `end`. The text's middle lies this many pixels to the right and up.
  void text(Place at, std::string_view words, std::string_view anchor, double right, double up);
  /// What a pointer on this rectangle shows.
  void hint(Place low, Place high, std::string_view words, double up = 0);

  /// `size` is the CSS that gives it a height.
  [[nodiscard]] std::string html(const Room& room, std::string_view size, std::string_view description) const;

 private:
  [[nodiscard]] std::string open_series() const;

  std::string closed_series_;
  std::string attributes_;
  std::string paths_;
  std::string marks_;
  std::string hints_;
};

}  // namespace weft
