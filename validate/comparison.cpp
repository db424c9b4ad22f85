#include "validate/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "validate/found_limit.hpp"

namespace weft {
namespace {

Comparison compare_values(const Interval& simulated, double predicted, Ratio tolerance) {
  const auto error_at = [&](double value) { return (predicted - value) / value; };
  const auto close = [&](double value) { return std::abs(predicted - value) <= tolerance * std::abs(value); };
  Comparison result;
  if (simulated.value != 0) {
    const Ratio error = error_at(simulated.value);
    result.error = {error, -infinity, infinity};
    if (!simulated.contains(0))
      std::tie(result.error->low, result.error->high) =
          std::minmax({error_at(simulated.low), error_at(simulated.high)});
  }
  // The values that are close to the prediction form an interval around it.
  if (close(simulated.low) && close(simulated.high))
    result.verdict = Verdict::holds;
  else
    result.verdict = close(std::clamp(predicted, simulated.low, simulated.high)) ? Verdict::unclear : Verdict::fails;
  return result;
}

bool is_required_at(const Validation& validation, const PointResult& point, const std::string& model) {
  const auto limit = point.table(model, tables::saturation);
  return !validation.up_to || limit.empty() || point.load < *validation.up_to * limit.front().value;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"holds", "fails", "unclear", "untestable"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::optional<Interval> value_at(const PointResult& point, const std::string& source, const std::string& metric) {
  if (source != simulation) {
    const auto value = point.predicted(source, metric);
    return value ? std::optional(Interval{*value, *value, *value}) : std::nullopt;
  }
  const Estimate* estimate = point.estimate(metric);
  if (estimate == nullptr) return {};
  return !estimate->interval && is_stuck(estimate->status) ? Interval{infinity, infinity, infinity}
                                                           : estimate->interval;
}

Comparison compare(const Estimate* simulated, std::optional<double> predicted, Ratio tolerance) {
  if (!predicted) return {.note = "no prediction"};
  if (simulated == nullptr) return {.note = "not simulated"};
  if (simulated->is_counted) return {.note = "a counted value is no evidence for a model"};
  const bool model_saturated = std::isinf(*predicted);
  if (simulated->status == Status::saturated && (model_saturated || !simulated->interval))
    return model_saturated ? Comparison{.verdict = Verdict::holds, .note = "both are saturated"}
                           : Comparison{.verdict = Verdict::fails, .note = "only the simulation is saturated"};
  if (simulated->status == Status::deadlocked && !model_saturated)
    return {.verdict = Verdict::fails, .note = "the simulation deadlocks"};
  if (!simulated->interval) return {.note = "no simulated value"};
  Comparison result = model_saturated ? Comparison{.verdict = Verdict::fails, .note = "only the model is saturated"}
                                      : compare_values(*simulated->interval, *predicted, tolerance);
  if (simulated->is_tentative)
    result.verdict = *predicted == 0 && simulated->interval->value == 0 ? Verdict::holds : Verdict::unclear;
  return result;
}

Comparison compare(const Results& results, const PointResult& point, std::string_view model, std::string_view metric) {
  return compare(point.estimate(metric), point.predicted(model, metric), results.validation.tolerance);
}

std::vector<std::string> broken_requirements(const Results& results) {
  std::vector<std::string> broken;
  for (const std::string& model : results.validation.require) {
    for (const Metric& metric : results.headlines()) {
      for (const PointResult& point : results.points) {
        const Comparison found = compare(results, point, model, metric.name);
        if (found.verdict != Verdict::fails || !is_required_at(results.validation, point, model)) continue;
        broken.push_back(fmt::format("{} fails on {} at point {} ({}): {}", model, metric.name,
                                     &point - results.points.data(), results.label(point),
                                     found.error ? fmt::format("{:+.1f}%", 100 * found.error->value) : found.note));
      }
    }
  }
  return broken;
}

}  // namespace weft
