#pragma once

#include <cstdint>

#include <boost/random/exponential_distribution.hpp>
#include <pcg_random.hpp>

#include "core/units.hpp"

namespace weft {

/// A seeded stream of random numbers. Boost's distributions, unlike the standard library's, are the same everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : generator_(seed, stream) {}

  /// In [0, 1).
  double uniform() { return static_cast<double>(generator_() >> 11U) * 0x1p-53; }
  bool chance(Ratio probability) { return uniform() < probability; }
  double exponential(double mean) { return mean * boost::random::exponential_distribution<double>()(generator_); }

  /// In [0, count).
  template <class Count>
  Count below(Count count) {
    return static_cast<Count>(static_cast<__uint128_t>(generator_()) * static_cast<std::uint64_t>(count) >> 64U);
  }

  /// In [0, count), but not one of the `skipped` values from `first` on.
  template <class Count>
  Count below_except(Count count, Count first, Count skipped = 1) {
    const auto drawn = below<Count>(count - skipped);
    return drawn < first ? drawn : drawn + skipped;
  }

  template <class Distribution>
  auto draw(const Distribution& distribution) {
    return distribution(generator_);
  }

 private:
  pcg64 generator_;
};

}  // namespace weft
