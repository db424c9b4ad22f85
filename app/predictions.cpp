#include "app/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "app/platform_files.hpp"
#include "app/wire.hpp"
#include "app/workers.hpp"

namespace weft {
namespace {

constexpr double limit_precision = 1e-8;

bool is_saturated(const Prediction& prediction) {
  return std::ranges::any_of(prediction.metrics, [](const auto& metric) { return std::isinf(metric.second); });
}

/// The load at which a model saturates, if it does.
std::optional<double> limit_of(const Curve& curve, const Parameter& load) {
  // From the default, so that the answer does not depend on the points.
  double low = std::get<double>(load.default_value());
  double high = low;
  const auto in_range = [&](double value) { return value > 1e-30 && value < 1e30 && load.range.contains(value); };
  while (!is_saturated(curve(high))) {
    low = std::exchange(high, 4 * high);
    if (!in_range(high)) return {};
  }
  while (is_saturated(curve(low))) {
    high = std::exchange(low, low / 4);
    if (!in_range(low)) return {};
  }
  while (high - low > limit_precision * low) {
    const double middle = (low + high) / 2;
    (is_saturated(curve(middle)) ? high : low) = middle;
  }
  return round_to_digits(high, 7);
}

/// Puts in the measured inputs that a model needs. Returns the name of one that is missing.
std::optional<std::string> take_measured(const Model<Values>& model, const Estimates* measured, Values& values) {
  if (model.measured == nullptr) return {};
  for (const std::string& key : model.measured(values)) {
    if (measured == nullptr || !measured->metrics.contains(key) || !measured->metrics.at(key).interval) return key;
    values[key] = measured->metrics.at(key).interval->value;
  }
  return {};
}

/// One model on one fabric. Points that differ only in their load share a curve.
class Predictor {
 public:
  Predictor(const System& system, const Model<Values>& model, const Fabric& fabric)
      : system_(&system), model_(&model), fabric_(&fabric), load_(&system.parameter(system.description.load)) {}

  Prediction operator()(const Question& question) {
    Values values = question.values;
    if (const auto missing = take_measured(*model_, question.measured, values))
      return {.refusal = fmt::format("it needs the simulated {}, which `weft run` measures", *missing)};
    const auto [known, is_new] =
        curves_.try_emplace(fingerprint(*system_, values, [&](const Parameter& other) { return &other != load_; }));
    auto& [curve, limit] = known->second;
    if (is_new) {
      curve = model_->prepare(values, *fabric_);
      if (system_->description.limit.kind == Limit::Kind::saturation) limit = limit_of(curve, *load_);
    }
    Prediction prediction = curve(std::get<double>(values.at(load_->key)));
    std::erase_if(prediction.details, [](const Detail& detail) { return !std::isfinite(detail.value); });
    if (limit) prediction.details.push_back({tables::saturation, load_->key, "limit", load_->unit, *limit});
    return prediction;
  }

 private:
  const System* system_;
  const Model<Values>* model_;
  const Fabric* fabric_;
  const Parameter* load_;
  std::map<std::string, std::pair<Curve, std::optional<double>>> curves_;
};

std::vector<std::vector<Prediction>> predict_on(const System& system, const std::vector<Question>& questions,
                                                const LoadedPlatform* file) {
  std::map<std::string, std::vector<std::size_t>> by_fabric;
  for (std::size_t i = 0; i < questions.size(); ++i)
    by_fabric[platform_fingerprint(system, questions[i].values)].push_back(i);
  std::vector<std::vector<Prediction>> predictions(questions.size());
  for (const auto& [key, members] : by_fabric) {
    const Fabric fabric = fabric_of(system, questions[members.front()].values, file);
    for (const Model<Values>& model : system.models) {
      Predictor predictor(system, model, fabric);
      for (const std::size_t i : members) predictions[i].push_back(predictor(questions[i]));
    }
  }
  return predictions;
}

}  // namespace

std::vector<std::vector<Prediction>> predict(const Scenario& scenario, const std::vector<Question>& questions) {
  if (!scenario.platform) return predict_on(*scenario.system, questions, nullptr);
  return decode_predictions(run_isolated(scenario.platform->string(), [&] {
    const Engine engine(*scenario.platform);
    return encode(predict_on(*scenario.system, questions, &engine));
  }));
}

}  // namespace weft
