#include "app/predictions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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

std::vector<std::vector<Prediction>> predict_on(const System& system, const std::vector<Point>& points,
                                                const LoadedPlatform* file) {
  const Parameter& load = system.parameter(system.description.load);
  // Points that differ only in their load share a curve, and curves may share a fabric.
  std::map<std::string, std::map<std::string, std::vector<std::size_t>>> by_fabric;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto curve = fingerprint(system, points[i].values, [&](const Parameter& other) { return &other != &load; });
    by_fabric[platform_fingerprint(system, points[i].values)][curve].push_back(i);
  }
  std::vector<std::vector<Prediction>> predictions(points.size());
  for (const auto& [fabric_key, by_curve] : by_fabric) {
    const Fabric fabric = fabric_of(system, points[by_curve.begin()->second.front()].values, file);
    for (const auto& [curve_key, members] : by_curve) {
      for (const Curve& curve : system.curves(points[members.front()].values, fabric)) {
        const auto limit = limit_of(curve, load);
        for (const std::size_t i : members) {
          Prediction& prediction = predictions[i].emplace_back(curve(std::get<double>(points[i].values.at(load.key))));
          std::erase_if(prediction.details, [](const Detail& detail) { return !std::isfinite(detail.value); });
          if (limit) prediction.details.push_back({tables::saturation, load.key, "limit", load.unit, *limit});
        }
      }
    }
  }
  return predictions;
}

}  // namespace

std::vector<std::vector<Prediction>> predict(const Scenario& scenario, const std::vector<Point>& points) {
  if (!scenario.platform) return predict_on(*scenario.system, points, nullptr);
  return decode_predictions(run_isolated(scenario.platform->string(), [&] {
    const Engine engine(*scenario.platform);
    return encode(predict_on(*scenario.system, points, &engine));
  }));
}

}  // namespace weft
