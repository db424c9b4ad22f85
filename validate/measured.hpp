#pragma once

#include <span>

#include "validate/comparison.hpp"

// The simulation and the models, held against a real machine.

namespace weft {

/// Its error is (value − measured) / measured.
[[nodiscard]] Comparison against_measured(const Results& results, const PointResult& point, const Measured& measured,
                                          const std::string& source);

struct MeasuredAt {
  const PointResult* point;
  const Measured* measured;
};

/// Without those that are derived from others.
[[nodiscard]] std::vector<MeasuredAt> measurements_at(std::span<const PointResult* const> points);
[[nodiscard]] std::vector<MeasuredAt> measurements_in(const Results& results);

struct ErrorSummary {
  std::size_t count;
  std::size_t holding;
  Ratio median;  ///< Of the errors' sizes.
  Ratio mean;
  Ratio worst;  ///< Infinite where the source is saturated.
  const PointResult* worst_at;
};

/// Nothing if the source has a value for none of them.
[[nodiscard]] std::optional<ErrorSummary> summarise(const Results& results, std::span<const MeasuredAt> rows,
                                                    const std::string& source);

/// Those that stray from the source's curve by a factor of 1.5 more than their neighbours do.
[[nodiscard]] std::vector<MeasuredAt> far_from_neighbours(const Results& results, const PointCurve& curve,
                                                          const std::string& source);

/// How near the machine comes to the best that its links allow. Above 1 it is past that. Nothing if no model gives it.
[[nodiscard]] std::optional<Ratio> share_of_bound(const MeasuredAt& row);
/// That share at the end of a curve, if it has levelled off there.
[[nodiscard]] std::optional<Ratio> final_share_of_bound(std::span<const MeasuredAt> curve);

}  // namespace weft
