#pragma once

#include <functional>

#include "core/description.hpp"
#include "core/run_settings.hpp"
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

  [[nodiscard]] bool is_stability() const { return !until && system->limit.kind == Limit::Kind::saturation; }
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

/// Stands for a point whose fabric has fallen apart, which is past any limit.
[[nodiscard]] Estimates fallen_apart(const Description& system);

struct SearchHooks {
  std::function<bool(const Values&)> admits{};  ///< Whether a point can be tried. If empty, all can.
  /// Is told after each probe what the result would be if the search were interrupted there.
  std::function<void(const Estimates&)> progress{};
  /// Simulates these points at once, for their growth to this resolution. At an infinite one it only counts their load.
  std::function<std::vector<Estimates>(const std::vector<Values>&, Ratio resolution)> measure_growth{};
  /// Of a search by simulation, for its time limit and for telling how far it is.
  const RunSettings* settings = nullptr;
};

/// The estimate `limit`, and the table `bottleneck`. An open bracket has neither a value nor a bottleneck, but the
/// table `bracket`. Where there is no value, the note says why.
[[nodiscard]] Estimates find_limit(const Goal& goal, const Values& start, const Evaluator& evaluate, Ratio precision,
                                   const SearchHooks& hooks = {});

}  // namespace weft
