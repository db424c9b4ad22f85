#pragma once

#include "core/description.hpp"
#include "validate/search.hpp"

namespace weft {

/// The name under which a search gives what it found.
inline constexpr const char* limit_metric = "limit";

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

  /// "last stable rate"
  [[nodiscard]] std::string in_words() const;
};

/// What a simulation or a model says of a point, to about this relative precision.
using Oracle = std::function<Estimates(const Values&, Ratio precision)>;

/// A prediction in a simulation's terms: exact, or saturated.
[[nodiscard]] Estimates as_estimates(const Prediction& prediction);

struct Effort {
  Ratio precision;
  /// How far past the limit a run may be, and yet end without showing its overload.
  Ratio blind_spot = 0;
};

/// The estimate `limit`, and the table `bottleneck`. Where there is no limit, its note says why.
[[nodiscard]] Estimates find_limit(const Goal& goal, const Values& start, const Oracle& oracle, Effort effort,
                                   const std::function<bool(const Values&)>& admits = {});

}  // namespace weft
