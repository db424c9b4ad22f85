#pragma once

#include <cstdint>
#include <vector>

#include "core/units.hpp"

namespace weft {

/// What flows share, with the bytes that they offer it. Those must be fewer than it can carry.
struct SharedLink {
  BytesPerSecond capacity;
  BytesPerSecond offered;
};

struct SharedRoute {
  Ratio share;  ///< Of all flows.
  BytesPerSecond lone_rate;
  std::vector<std::uint32_t> links{};
  /// For each two links in a row: one that stands for the flows that cross both, which must count only once.
  std::vector<std::uint32_t> overlaps{};
};

/// How many times as long as alone a flow takes to send.
struct Stretch {
  double of_long_flow;   ///< Which sees many others come and go.
  double of_short_flow;  ///< Which sees those that it finds.
};

/// By route, under max-min fairness and Poisson arrivals. docs/theory/network-models.md has the derivation.
[[nodiscard]] std::vector<Stretch> stretches_of(const std::vector<SharedLink>& links,
                                                const std::vector<SharedRoute>& routes);

}  // namespace weft
