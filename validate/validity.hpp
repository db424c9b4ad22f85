#pragma once

#include "validate/results.hpp"

namespace weft {

struct KnownLimit {
  double load;
  std::string source;
};

/// Whether a run was long enough to show it. One that was not is evidence for neither side.
[[nodiscard]] bool is_stable(const Results& results, const PointResult& point);

/// The best that the results say of a curve's limit: the simulation's own search, or else the last model that agrees
/// with which points saturate, or else the middle of those points. Nothing if the search or those points leave an open
/// bracket, nor unless the curve runs along the load.
[[nodiscard]] std::optional<KnownLimit> limit_of(const Results& results, const PointCurve& curve);

/// How a model fares on one metric, by the verdicts of `results.csv`. Every point is in one of the counts.
struct Tally {
  std::size_t within = 0;
  std::size_t failing = 0;
  std::size_t unclear = 0;
  std::size_t saturated = 0;  ///< In model and simulation alike, which says nothing of the model's error.
  std::size_t not_compared = 0;
  /// The largest error of an unclear point. It is infinite if only the model is saturated there.
  std::optional<Ratio> worst_unclear{};

  void add(const Results& results, const PointResult& point, const std::string& model, const std::string& metric);
  [[nodiscard]] std::size_t compared() const { return within + failing + unclear; }
  [[nodiscard]] std::size_t points() const { return compared() + saturated + not_compared; }
};

/// Over all points.
[[nodiscard]] Tally tally_of(const Results& results, const std::string& model, const std::string& metric);

/// How far along one curve a model can be trusted on one metric.
struct Validity {
  PointCurve curve;
  std::string metric;
  std::string model;
  const PointResult* up_to = nullptr;     ///< The last point that holds, before any that seems to be out of tolerance.
  const PointResult* fails_at = nullptr;  ///< The first point that fails.
  Tally tally{};
  std::optional<KnownLimit> limit{};

  [[nodiscard]] std::optional<Ratio> share_of_limit() const {
    return up_to != nullptr && limit ? std::optional(up_to->load / limit->load) : std::nullopt;
  }
};

/// For each curve, and each headline metric and model with anything to compare on any curve.
[[nodiscard]] std::vector<Validity> validity_of(const Results& results);
/// For some of the curves.
[[nodiscard]] std::vector<Validity> validity_of(const Results& results, const std::vector<PointCurve>& curves);

/// One part of the latency, by a model and by the simulation.
struct TermError {
  std::string term;
  Seconds predicted = 0;
  Seconds simulated = 0;
  Ratio share = 0;  ///< The difference over the simulated sum. The shares add up to the model's error.
};

/// Empty unless both have terms here.
[[nodiscard]] std::vector<TermError> term_errors(const PointResult& point, const std::string& model);

}  // namespace weft
