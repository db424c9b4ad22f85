#include "study/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "study/encoding.hpp"
#include "study/fingerprint.hpp"
#include "study/scenario/points.hpp"
#include "study/search/limit.hpp"

namespace weft {
namespace {

constexpr Ratio limit_precision = 1e-8;

std::string curve_fingerprint(const System& system, const Values& values) {
  const Parameter& load = system.load_among(values);
  std::string text = fingerprint(system, values, [&](const Parameter& other) { return &other != &load; });
  for (const auto& [key, value] : values)
    if (key.starts_with(measured_prefix)) text += '\0' + format_exact(value);
  return text;
}

/// Puts in the measured inputs that a model needs. Returns the name of one that is missing.
std::optional<std::string> take_measured(const Model<Values>& model, const Estimates* measured, Values& values) {
  if (model.measured == nullptr) return {};
  for (const std::string& key : model.measured(values)) {
    if (measured == nullptr || !measured->metrics.contains(key) || !measured->metrics.at(key).interval) return key;
    values[measured_prefix + key] = measured->metrics.at(key).interval->value;
  }
  return {};
}

std::vector<Detail> limit_of(const Curve& curve, const Description& system, const Parameter& load) {
  // Finding a peak would take dozens of costly solutions, and the sweep shows where it is anyway.
  if (system.limit.kind == Limit::Kind::peak || system.limit.kind == Limit::Kind::none) return {};
  const Evaluator evaluate = [&](const Values& values, Probe /*wanted*/) {
    return as_estimates(curve(std::get<double>(values.at(load.key))));
  };
  // Starts from the default load, so that the answer does not depend on the points.
  const auto limit = find_limit({&system, &load, &load}, {{load.key, usual_load(load)}}, evaluate, limit_precision)
                         .metrics.at(limit_metric)
                         .interval;
  if (!limit) return {};
  return {{tables::saturation, load.key, "limit", load.unit, round_to_digits(limit->value, 7)}};
}

std::vector<std::vector<Prediction>> predict_on(const Scenario& scenario,
                                                const std::vector<PredictionRequest>& requests,
                                                const LoadedPlatform* file) {
  std::map<std::string, std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < requests.size(); ++i)
    alike[platform_fingerprint(*scenario.system, requests[i].values) + '\0' +
          curve_fingerprint(*scenario.system, requests[i].values)]
        .push_back(i);
  Predictor predictor(scenario, file);
  std::vector<std::vector<Prediction>> predictions(requests.size());
  for (const auto& [key, members] : alike)
    for (const std::size_t i : members)
      for (std::size_t model = 0; model < scenario.models.size(); ++model)
        predictions[i].push_back(predictor.predict_with_limit(model, requests[i]));
  return predictions;
}

}  // namespace

Predictor::Predictor(const Scenario& scenario, const LoadedPlatform* file) : scenario_(&scenario), file_(file) {}

const Curve& Predictor::curve_of(std::size_t model, const Values& values) {
  const System& system = *scenario_->system;
  if (std::string key = platform_fingerprint(system, values); key != fabric_key_) {
    prepared_.assign(scenario_->models.size(), {});
    fabric_ = scenario_->fabric(values, file_);
    fabric_key_ = std::move(key);
  }
  if (std::string key = curve_fingerprint(system, values); key != prepared_[model].key)
    prepared_[model] = {std::move(key), scenario_->models[model].prepare(values, *fabric_), {}};
  return prepared_[model].curve;
}

Prediction Predictor::predict(std::size_t model, const PredictionRequest& request) {
  Values values = request.values;
  if (const auto missing = take_measured(scenario_->models[model], request.measured, values))
    return {.refusal = fmt::format("it needs the simulated {}, which `weft run` measures", *missing)};
  Prediction prediction =
      curve_of(model, values)(std::get<double>(values.at(scenario_->system->load_among(values).key)));
  if (const auto finish = std::exchange(prediction.finish, {}); finish && !request.only_stability) finish(prediction);
  std::erase_if(prediction.details, [](const Detail& detail) { return !std::isfinite(detail.value); });
  return prediction;
}

Prediction Predictor::predict_with_limit(std::size_t model, const PredictionRequest& request) {
  Prediction prediction = predict(model, request);
  if (prediction.metrics.empty()) return prediction;
  const Description system = scenario_->system->description_among(request.values);
  if (!prediction.why_no_band.empty())
    prediction.add_note(std::ranges::find_if(system.metrics, &Metric::headline)->name, prediction.why_no_band);
  Prepared& prepared = prepared_[model];
  if (!prepared.limit) prepared.limit = limit_of(prepared.curve, system, scenario_->system->load_among(request.values));
  std::ranges::copy(*prepared.limit, std::back_inserter(prediction.details));
  return prediction;
}

std::vector<std::vector<Prediction>> predict(const Scenario& scenario, const std::vector<PredictionRequest>& requests) {
  if (!scenario.edits_links()) return predict_on(scenario, requests, nullptr);
  return decode_predictions(scenario.loaded_platform().with_engine(
      [&](const LoadedPlatform& file) { return encode(predict_on(scenario, requests, &file)); }));
}

std::vector<Prediction> predict_by(const Scenario& scenario, std::size_t model,
                                   const std::vector<PredictionRequest>& requests) {
  const auto on = [&](const LoadedPlatform* file) {
    Predictor predictor(scenario, file);
    std::vector<Prediction> predictions;
    for (const PredictionRequest& request : requests) predictions.push_back(predictor.predict(model, request));
    return predictions;
  };
  if (!scenario.edits_links()) return on(nullptr);
  const auto encoded = [&](const LoadedPlatform& file) {
    return encode(std::vector<std::vector<Prediction>>{on(&file)});
  };
  return decode_predictions(scenario.loaded_platform().with_engine(encoded)).front();
}

}  // namespace weft
