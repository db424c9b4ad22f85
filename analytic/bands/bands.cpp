// docs/theory/model-errors.md has the method.

#include "analytic/bands/bands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

namespace weft {
namespace {

constexpr Ratio next_to_no_load = 1e-6;

struct MeasuredError {
  std::string_view kind;
  std::string_view metric;
  Ratio of_value;
  Ratio of_waits;
  // The range of the simulated limit over the predicted one.
  Ratio lowest_limit;
  Ratio highest_limit;
};

/// scripts/model_errors.py writes the rows.
constexpr auto measured_errors = std::to_array<MeasuredError>({
#include "analytic/bands/measured_errors.inc"
});

using Metrics = decltype(Prediction::metrics);

class BandedCurve {
 public:
  BandedCurve(Curve curve, Coverage coverage) : curve_(std::move(curve)), coverage_(std::move(coverage)) {}

  [[nodiscard]] Prediction at(double load) const {
    Prediction prediction = curve_(load);
    prediction.finish = [this, load, own = std::move(prediction.finish)](Prediction& rough) {
      if (own) own(rough);
      add_bands(rough, load);
    };
    return prediction;
  }

 private:
  [[nodiscard]] Metrics finished_at(double load) const {
    Prediction prediction = curve_(load);
    if (const auto finish = prediction.finish) finish(prediction);
    return std::move(prediction.metrics);
  }

  [[nodiscard]] static double value_in(const Metrics& metrics, std::string_view metric) {
    const auto found = metrics.find(metric);
    return found == metrics.end() ? infinity : found->second;
  }

  void add_bands(Prediction& prediction, double load) const {
    std::map<double, Metrics> known{{load, prediction.metrics}};
    const auto value_at = [&](double other, std::string_view metric) {
      if (!known.contains(other)) known[other] = finished_at(other);
      return value_in(known[other], metric);
    };
    Ratio limit_error = 0;
    for (const MeasuredError& error : measured_errors) {
      if (error.kind != coverage_.kind || !prediction.metrics.contains(error.metric)) continue;
      limit_error = std::max({limit_error, 1 - error.lowest_limit, error.highest_limit - 1});
      const double value = value_at(load, error.metric);
      const double idle =
          coverage_.idle == Coverage::Idle::none
              ? value
              : value_at(coverage_.idle == Coverage::Idle::one ? 1 : next_to_no_load * load, error.metric);
      // With its limit moved, the curve keeps its slope at light load.
      const auto if_limit_were = [&](Ratio factor) {
        return idle + (value_at(load / factor, error.metric) - idle) * factor;
      };
      const auto margin = [&](double of) { return error.of_value * of + error.of_waits * std::abs(of - idle); };
      const double low = std::min(value, if_limit_were(error.highest_limit));
      const double high = std::max(value, if_limit_were(error.lowest_limit));
      const bool overfills_link =
          std::isinf(value) && value_at(load / error.highest_limit, "max_utilisation") * error.highest_limit >= 1;
      if (!std::isfinite(low) || overfills_link) continue;
      prediction.bands[std::string(error.metric)] = {std::max(0.0, low - margin(low)),
                                                     std::isfinite(high) ? high + margin(high) : infinity};
    }
    if (!prediction.metrics.empty())
      prediction.details.push_back(
          {tables::band, coverage_.kind, "measured error of the limit", Unit::ratio, limit_error});
  }

  Curve curve_;
  Coverage coverage_;
};

}  // namespace

Curve with_bands(Curve curve, const Coverage& coverage) {
  if (!coverage.kind.empty())
    return
        [banded = std::make_shared<BandedCurve>(std::move(curve), coverage)](double load) { return banded->at(load); };
  return [curve = std::move(curve),
          why = "it has no band, as its error was not measured " + coverage.unmeasured](double load) {
    Prediction prediction = curve(load);
    prediction.why_no_band = why;
    return prediction;
  };
}

}  // namespace weft
