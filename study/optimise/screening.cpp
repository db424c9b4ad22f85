#include "study/optimise/screening.hpp"

#include <cmath>

#include "study/predictions.hpp"

namespace weft {
namespace {

/// Near saturation a small error in a model's limit makes a large one in its latency, which no margin would cover.
constexpr Ratio lighter_load = 0.8;
constexpr std::size_t fewest_comparisons = 3;
constexpr double margin_over_error = 3;
constexpr Ratio least_margin = 0.1;

/// By what share the larger exceeds the smaller.
Ratio error_between(double a, double b) {
  if (a == b) return 0;
  return std::min(a, b) > 0 ? std::max(a, b) / std::min(a, b) - 1 : infinity;
}

std::optional<double> value_in(const Prediction& prediction, const std::string& metric) {
  const auto found = prediction.metrics.find(metric);
  return found == prediction.metrics.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Screening::Screening(const Scenario& scenario, const Results& results, std::vector<std::string> metrics)
    : scenario_(&scenario),
      headline_(results.headlines().front().name),
      can_saturate_(results.system.limit.kind == Limit::Kind::saturation),
      metrics_(std::move(metrics)) {
  if (metrics_.empty()) metrics_.push_back(headline_);
}

std::optional<Forecast> Screening::forecast(const Values& values) const {
  std::vector<PredictionRequest> requests{{values}};
  if (can_saturate_) {
    requests.push_back({values});
    std::get<double>(requests.back().values.at(scenario_->system->load_among(values).key)) *= lighter_load;
  }
  for (std::size_t model = scenario_->models.size(); model-- > 0;) {
    const std::vector<Prediction> predictions = predict_by(*scenario_, model, requests);
    const Prediction& lighter = predictions.back();
    Forecast found{scenario_->models[model].name, predictions.front()};
    found.is_saturated = value_in(found.prediction, headline_) == infinity;
    found.is_saturated_when_lighter = value_in(lighter, headline_) == infinity;
    found.has_doubts = lighter.notes.contains(headline_);
    for (const std::string& metric : metrics_) {
      const auto there = value_in(lighter, metric);
      if (!there) continue;
      const double here = value_in(found.prediction, metric).value_or(infinity);
      found.metrics[metric] = {here, std::min(here, *there), std::max(here, *there)};
      found.has_doubts = found.has_doubts || lighter.notes.contains(metric);
    }
    if (found.metrics.size() == metrics_.size()) return found;
  }
  return {};
}

void Screening::compare(const Forecast& forecast, const PointResult& simulated) {
  if (forecast.has_doubts || simulated.is_saturated()) return;
  for (const auto& [metric, range] : forecast.metrics) {
    const Estimate* estimate = simulated.estimate(metric);
    if (estimate == nullptr || !estimate->interval || estimate->is_tentative()) continue;
    const double value = estimate->interval->value;
    const bool is_near_limit = std::isinf(range.value) || forecast.prediction.notes.contains(headline_);
    const double predicted = is_near_limit ? std::clamp(value, range.low, range.high) : range.value;
    Errors& errors = errors_[{forecast.model, metric}];
    ++errors.compared;
    errors.largest =
        forecast.is_saturated_when_lighter ? infinity : std::max(errors.largest, error_between(predicted, value));
  }
}

Ratio Screening::Errors::margin() const {
  return compared < fewest_comparisons ? infinity : std::max(least_margin, margin_over_error * largest);
}

std::optional<Quantities> Screening::with_margins(const Forecast& forecast) const {
  if (forecast.has_doubts) return {};
  Quantities widened;
  for (const auto& [metric, range] : forecast.metrics) {
    const auto errors = errors_.find({forecast.model, metric});
    if (errors == errors_.end() || std::isinf(errors->second.margin()) || range.low < 0) return {};
    const double factor = 1 + errors->second.margin();
    widened[metric] = {range.value, range.low / factor, range.high * factor};
  }
  return widened;
}

std::vector<DesignSearch::Margin> Screening::margins() const {
  std::vector<DesignSearch::Margin> all;
  for (const auto& [of, errors] : errors_)
    all.push_back({of.first, of.second, errors.compared, errors.largest, errors.margin()});
  return all;
}

}  // namespace weft
