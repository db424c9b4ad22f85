#include "study/optimise/screening.hpp"

#include <cmath>

namespace weft {
namespace {

/// Near saturation a small error in a model's limit makes a large one in its latency, which no margin would cover.
constexpr Ratio lighter_load = 0.8;
constexpr int most_overload = 20;
constexpr std::size_t most_curves_kept = 12;
/// After fewer comparisons than this, a margin is wider in proportion.
constexpr double enough_comparisons = 3;
constexpr double margin_over_error = 3;
constexpr Ratio least_margin = 0.1;
constexpr Ratio least_margin_beyond_band = 0.02;
/// A model that has once been off by a factor of two drops no design of that family.
constexpr Ratio largest_trusted_error = 1;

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

Family family_of(const PointResult& design) {
  Family family = design.coordinates;
  std::ranges::replace_if(family, [](const Value& value) { return std::holds_alternative<double>(value); }, Value{});
  return family;
}

Screening::Screening(const Scenario& scenario, const Results& results, std::vector<std::string> metrics)
    : scenario_(&scenario),
      headline_(results.headlines().front().name),
      can_saturate_(results.system.limit.kind == Limit::Kind::saturation),
      metrics_(std::move(metrics)) {
  if (metrics_.empty()) metrics_.push_back(headline_);
}

bool Screening::says_saturated(const Prediction& prediction) const {
  const auto is_infinite = [&](const std::string& metric) { return value_in(prediction, metric) == infinity; };
  return is_infinite(headline_) || std::ranges::any_of(metrics_, is_infinite);
}

Values Screening::lightened(Values values, int times) const {
  std::get<double>(values.at(scenario_->system->load_among(values).key)) *= std::pow(lighter_load, times);
  return values;
}

std::vector<Prediction> Screening::predict(std::size_t model, const std::vector<PredictionRequest>& requests) const {
  Values curve = requests.front().values;
  const std::string load = scenario_->system->load_among(curve).key;
  if (scenario_->edits_links() || std::ranges::count(scenario_->sweeps, load, &Sweep::key) == 0)
    return predict_by(*scenario_, model, requests);
  curve.erase(load);
  if (predictors_.size() == most_curves_kept && !predictors_.contains(curve)) predictors_.clear();
  Predictor& predictor = predictors_.try_emplace(curve, *scenario_, nullptr).first->second;
  std::vector<Prediction> predictions;
  for (const PredictionRequest& request : requests) predictions.push_back(predictor.predict(model, request));
  return predictions;
}

std::optional<int> Screening::overload_of(const Values& values, std::size_t model) const {
  if (!can_saturate_) return {};
  std::vector<PredictionRequest> requests;
  for (int times = 2; times <= most_overload; ++times)
    requests.push_back({.values = lightened(values, times), .only_stability = true});
  const std::vector<Prediction> predictions = predict(model, requests);
  const auto stable = std::ranges::find_if(predictions, [&](const Prediction& each) { return !says_saturated(each); });
  if (stable == predictions.end()) return {};
  return 2 + static_cast<int>(stable - predictions.begin());
}

std::optional<Forecast> Screening::forecast(const Values& values) const {
  std::vector<PredictionRequest> requests{{values}};
  if (can_saturate_) requests.push_back({lightened(values, 1)});
  for (std::size_t model = scenario_->models.size(); model-- > 0;) {
    const std::vector<Prediction> predictions = predict(model, requests);
    const Prediction& lighter = predictions.back();
    Forecast found{scenario_->models[model].name, predictions.front()};
    found.has_doubts = lighter.notes.contains(headline_);
    for (const std::string& metric : metrics_) {
      const auto there = value_in(lighter, metric);
      if (!there) continue;
      const double here = value_in(found.prediction, metric).value_or(infinity);
      found.metrics[metric] = {here, std::min(here, *there), std::max(here, *there)};
      found.has_doubts = found.has_doubts || lighter.notes.contains(metric);
    }
    if (found.metrics.size() < metrics_.size()) continue;
    const auto& bands = found.prediction.bands;
    found.has_bands = std::ranges::all_of(metrics_, [&](const std::string& metric) { return bands.contains(metric); });
    if (found.has_bands)
      for (auto& [metric, range] : found.metrics) range = {range.value, bands.at(metric).low, bands.at(metric).high};
    if (says_saturated(lighter)) {
      const std::optional<int> overload = overload_of(values, model);
      found.overload = overload.value_or(most_overload);
      found.has_doubts = found.has_doubts || !overload;
    } else if (says_saturated(found.prediction)) {
      found.overload = 1;
    }
    return found;
  }
  return {};
}

void Screening::compare(const Forecast& forecast, const PointResult& simulated) {
  if (forecast.has_doubts) return;
  Record& record = records_[{forecast.model, family_of(simulated), forecast.has_bands}];
  if (simulated.is_saturated()) {
    if (forecast.is_saturated())
      record.least_overload = std::min(forecast.overload, record.least_overload.value_or(most_overload));
    return;
  }
  for (const auto& [metric, range] : forecast.metrics) {
    const Estimate* estimate = simulated.estimate(metric);
    if (estimate == nullptr || !estimate->interval || estimate->is_tentative) continue;
    const double value = estimate->interval->value;
    const bool is_near_limit = std::isinf(range.value) || forecast.prediction.notes.contains(headline_);
    const double predicted = is_near_limit ? std::clamp(value, range.low, range.high) : range.value;
    Errors& errors = record.errors[metric];
    ++errors.compared;
    errors.largest =
        forecast.is_saturated_when_lighter() ? infinity : std::max(errors.largest, error_between(predicted, value));
    errors.largest_miss = std::max(errors.largest_miss, error_between(std::clamp(value, range.low, range.high), value));
  }
}

Ratio Screening::Errors::margin(bool has_bands) const {
  const Ratio plain = has_bands ? std::max(least_margin_beyond_band, margin_over_error * largest_miss)
                                : std::max(least_margin, margin_over_error * largest);
  return plain * std::max(1.0, enough_comparisons / static_cast<double>(compared));
}

const Screening::Record* Screening::record_of(const Forecast& forecast, const Family& family) const {
  const auto found = records_.find({forecast.model, family, forecast.has_bands});
  if (forecast.has_doubts || found == records_.end()) return nullptr;
  const auto is_far_off = [](const auto& entry) { return entry.second.largest > largest_trusted_error; };
  return std::ranges::any_of(found->second.errors, is_far_off) ? nullptr : &found->second;
}

bool Screening::is_surely_saturated(const Forecast& forecast, const Family& family) const {
  const Record* record = record_of(forecast, family);
  return forecast.is_saturated_when_lighter() && record != nullptr && record->least_overload &&
         *record->least_overload <= forecast.overload;
}

std::optional<Quantities> Screening::with_margins(const Forecast& forecast, const Family& family) const {
  const Record* record = record_of(forecast, family);
  // To be right on stable designs says nothing of where a model puts the limit.
  if (record == nullptr || forecast.is_saturated_when_lighter()) return {};
  Quantities widened;
  for (const auto& [metric, range] : forecast.metrics) {
    const auto errors = record->errors.find(metric);
    if (errors == record->errors.end() || range.low < 0) return {};
    const double factor = 1 + errors->second.margin(forecast.has_bands);
    widened[metric] = {range.value, range.low / factor, range.high * factor};
  }
  return widened;
}

std::vector<DesignSearch::Margin> Screening::margins() const {
  std::vector<DesignSearch::Margin> all;
  for (const auto& [of, record] : records_) {
    const auto& model = std::get<std::string>(of);
    for (const auto& entry : record.errors) {
      auto sum = std::ranges::find_if(
          all, [&](const DesignSearch::Margin& each) { return each.model == model && each.metric == entry.first; });
      if (sum == all.end()) sum = all.insert(sum, {model, entry.first});
      const Errors& errors = entry.second;
      sum->compared += errors.compared;
      sum->largest_error = std::max(sum->largest_error, errors.largest);
      sum->by_family.push_back(errors.margin(std::get<bool>(of)));
    }
  }
  return all;
}

}  // namespace weft
