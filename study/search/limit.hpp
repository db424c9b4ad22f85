#pragma once

#include <functional>

#include "core/description.hpp"
#include "validate/results.hpp"

namespace weft {

struct Target {
  Metric metric;
  double value;
};

/// What to search for: the system's own limit, or where a metric reaches a target.
struct Goal {
  const Description* system;
  const Parameter* load;
  const Parameter* along;
  std::optional<Target> until{};

  [[nodiscard]] bool is_peak() const { return !until && system->limit.kind == Limit::Kind::peak; }
  /// "last stable rate"
  [[nodiscard]] std::string in_words() const;
};

/// What a search wants to know of a point.
struct Probe {
  Ratio precision;
  bool stability_only = false;  ///< As in `RunSettings`.
};

/// Evaluates a point, by simulation or by a model.
using Evaluator = std::function<Estimates(const Values&, Probe)>;

/// A prediction in a simulation's terms: exact, or saturated.
[[nodiscard]] Estimates as_estimates(const Prediction& prediction);

/// Whether a headline metric is tentative.
[[nodiscard]] bool is_too_short(const Description& system, const Estimates& estimates);

/// The estimate `limit`, and the table `bottleneck`. Where there is no limit, its note says why.
[[nodiscard]] Estimates find_limit(const Goal& goal, const Values& start, const Evaluator& evaluate, Ratio precision,
                                   const std::function<bool(const Values&)>& admits = {});

}  // namespace weft
