#pragma once

#include <cstdint>

namespace weft {

/// A process of a parallel program. Ranks are numbered from 0, and each is placed on a host.
using Rank = std::uint32_t;
inline constexpr Rank no_rank = ~Rank{0};
inline constexpr Rank most_ranks = 1'000'000;

}  // namespace weft
