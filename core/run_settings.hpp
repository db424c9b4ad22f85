#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>

#include "core/parameter.hpp"

namespace weft {

/// A scenario's `run` section: how long a point is simulated.
struct RunSettings {
  std::uint64_t seed;
  Ratio precision;
  Ratio confidence;
  std::uint64_t max_samples;
  std::optional<std::uint64_t> samples;
  /// For a search: the run only tells whether the system is stable, down to an overload of about `precision`. Its
  /// headline metrics have no values, and are `converged` if it is stable and `imprecise` if the run cannot tell.
  bool stability_only = false;
  /// Where the rows of the first run's messages go. Null if they are not wanted.
  std::ostream* message_rows = nullptr;

  static RunSettings declare(ParameterReader& read);
};

}  // namespace weft
