#pragma once

#include "analytic/theory/moments.hpp"

namespace weft {

/// Like sources that are each on and off by turns, and send as Poisson streams while they are on.
struct OnOffSources {
  PerSecond rate;  ///< Of all, on average.
  double count;    ///< At least 1, and not always whole.
  Ratio duty;
  Seconds memory;  ///< The time constant of the correlation of a source's state.
};

/// What they wait at a server of constant service time, beyond what a Poisson stream of their rate would.
[[nodiscard]] Moments wait_for_bursts(const OnOffSources& sources, Seconds service);

}  // namespace weft
