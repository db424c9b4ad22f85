#pragma once

#include <cstdint>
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

  static RunSettings declare(ParameterReader& read);
};

}  // namespace weft
