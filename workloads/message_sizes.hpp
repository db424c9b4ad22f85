#pragma once

#include <functional>
#include <vector>

#include "core/units.hpp"

namespace weft {

/// A distribution of sizes that is linear between its points.
class MessageSizes {
 public:
  struct Point {
    Bytes size;
    Ratio share;
  };

  /// They rise from a share of 0 to one of 1.
  explicit MessageSizes(std::vector<Point> points) : points_(std::move(points)) {}
  /// All have this size.
  explicit MessageSizes(Bytes size) : points_{{size, 0}, {size, 1}} {}

  /// The size that this share of the messages does not pass. It is at least 1 B if sizes vary.
  [[nodiscard]] Bytes quantile(Ratio share) const;
  [[nodiscard]] Bytes largest() const { return points_.back().size; }
  [[nodiscard]] bool varies() const { return points_.front().size != largest(); }
  [[nodiscard]] Bytes mean() const;
  /// Where the classes of size end in which slowdowns are given: at each tenth, and at 99%.
  [[nodiscard]] std::vector<Point> class_ends() const;
  /// By numerical integration.
  [[nodiscard]] double mean_of(const std::function<double(Bytes)>& function) const;
  /// The share of the messages, from the largest down, that carries this share of the bytes.
  [[nodiscard]] Ratio share_that_carries(Ratio bytes) const;

 private:
  std::vector<Point> points_;
};

}  // namespace weft
