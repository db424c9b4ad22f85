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

/// How far along one curve a model can be trusted on one metric.
struct Validity {
  PointCurve curve;
  std::string metric;
  std::string model;
  const PointResult* up_to = nullptr;     ///< The last point of an unbroken run within tolerance, from the first on.
  const PointResult* fails_at = nullptr;  ///< The point that ends the run.
  std::size_t within = 0;                 ///< Anywhere on the curve.
  std::size_t compared = 0;
  std::optional<KnownLimit> limit{};

  [[nodiscard]] std::optional<Ratio> share_of_limit() const {
    return up_to != nullptr && limit ? std::optional(up_to->load / limit->load) : std::nullopt;
  }
};

/// For each curve, headline metric and model with anything to compare.
[[nodiscard]] std::vector<Validity> validity_of(const Results& results);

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
