#pragma once

#include <cstdint>

#include "core/run_settings.hpp"
#include "sim/stats/batches.hpp"
#include "sim/stats/histogram.hpp"

namespace weft {

/// `converged` if the interval is as narrow as the run was asked to make it, else `imprecise`. It is cut off at 0.
[[nodiscard]] Estimate judged(const Interval& interval, std::uint64_t samples, const RunSettings& settings);

/// The same for Student's interval of a series. It is widened, and tentative, where the series holds few events.
[[nodiscard]] Estimate judged(const Interval& interval, const Series& series, const Mean& mean, std::uint64_t samples,
                              const RunSettings& settings);

/// Tentative if few samples lie above it.
[[nodiscard]] Estimate percentile_of(const Histogram& histogram, Ratio share, std::uint64_t samples,
                                     const RunSettings& settings);

[[nodiscard]] inline Estimate scaled(Estimate estimate, double factor) {
  if (estimate.interval) estimate.interval = estimate.interval->times(factor);
  return estimate;
}

[[nodiscard]] inline Estimate never_seen() { return {Status::imprecise, 0, {}, "no sample of this kind occurred"}; }

}  // namespace weft
