#pragma once

#include <cmath>

#include "core/units.hpp"

namespace weft {

/// The mean and the mean square of a random time.
struct Moments {
  Seconds mean = 0;
  double square = 0;

  [[nodiscard]] static Moments constant(Seconds time) { return {time, time * time}; }

  /// Of the sum of this time and an independent one.
  [[nodiscard]] Moments then(const Moments& other) const {
    return {mean + other.mean, square + 2 * mean * other.mean + other.square};
  }

  /// Adds one case of a mixture.
  void add(Ratio probability, const Moments& other) {
    mean += probability * other.mean;
    square += probability * other.square;
  }

  /// Of what exceeds `slack`, for a time that is zero or else exponential.
  [[nodiscard]] Moments beyond(Seconds slack) const {
    if (slack == 0 || mean == 0) return *this;
    const Ratio survives = std::exp(-slack * 2 * mean / square);
    return {survives * mean, survives * square};
  }

  /// Of what is left of the time at a random moment within it. The third moment is a gamma distribution's.
  [[nodiscard]] Moments residual() const {
    const double cube = square * (2 * square / mean - mean);
    return {square / (2 * mean), cube / (3 * mean)};
  }
};

/// A mixture of two cases.
[[nodiscard]] inline Moments either(Ratio chance_of_first, const Moments& first, const Moments& second) {
  Moments result;
  result.add(chance_of_first, first);
  result.add(1 - chance_of_first, second);
  return result;
}

}  // namespace weft
