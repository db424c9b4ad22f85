#pragma once

#include <cstddef>

namespace weft {

/// Every `count`-th point, from the `number`-th on. By default, all points.
struct Shard {
  std::size_t number = 1;  ///< From 1.
  std::size_t count = 1;

  /// The index of its `n`-th point among all, both counted from 0.
  [[nodiscard]] std::size_t point(std::size_t n) const { return number - 1 + n * count; }
  /// How many of this many points are its own.
  [[nodiscard]] std::size_t share_of(std::size_t points) const { return (points + count - number) / count; }
};

}  // namespace weft
