#pragma once

#include <span>

#include "report/curves.hpp"
#include "validate/comparison.hpp"
#include "validate/found_limit.hpp"

// Which curve or design comes out ahead. None does unless its interval lies clear of the others'.

namespace weft {

/// The simulation, or if nothing was simulated `refined`, or else the first model that gives the metric.
[[nodiscard]] std::string ranking_source(const Results& results, const Metric& metric);

/// The point that is best on the metric, and then those that cannot be told from it. Empty if none has a finite value,
/// or if one has no value at all.
[[nodiscard]] std::vector<const PointResult*> best_of(std::span<const PointResult* const> points,
                                                      const std::string& source, const Metric& metric);

/// A stretch of the x axis on which one curve is best.
struct Lead {
  const NamedCurve* curve;
  const PointResult* from;
  const PointResult* to;
};

/// In the order of a numeric x axis, over the values that all curves have.
[[nodiscard]] std::vector<Lead> leads_in(const Results& results, const Panel& panel, const std::string& source,
                                         const Metric& metric);

/// Where the curves of two successive leads cross, by straight lines. Nothing if the first saturates before that.
[[nodiscard]] std::optional<double> crossover(const Results& results, const Lead& before, const Lead& after,
                                              const std::string& source, const Metric& metric);

/// Between which loads a curve saturates. It has no end unless the x axis is the load of a system that can saturate.
[[nodiscard]] Bracket saturation_of(const Results& results, const NamedCurve& curve, const std::string& source);

/// Whether one bracket lies wholly below another.
[[nodiscard]] bool is_below(const Bracket& one, const Bracket& other);

}  // namespace weft
