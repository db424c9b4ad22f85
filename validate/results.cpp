#include "validate/results.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {

void check_model_name(const std::string& name, const std::vector<ModelSummary>& taken) {
  if (name.empty() || name != trimmed(one_line(name)) || name.size() > 60)
    refuse("a model's name is one line of 1 to 60 characters");
  if (same_name(name, simulation) ||
      std::ranges::any_of(taken, [&](const ModelSummary& model) { return same_name(model.name, name); }))
    refuse("the name {} is taken; choose another", excerpt(name));
}

bool PointResult::is_saturated() const {
  return std::ranges::any_of(simulated.metrics, [](const auto& entry) { return is_stuck(entry.second.status); });
}

const Estimate* PointResult::estimate(std::string_view metric) const {
  const auto found = simulated.metrics.find(metric);
  return found == simulated.metrics.end() ? nullptr : &found->second;
}

std::optional<Interval> PointResult::interval(std::string_view metric) const {
  const Estimate* found = estimate(metric);
  return found == nullptr ? std::nullopt : found->interval;
}

std::optional<Band> PointResult::band(std::string_view model, std::string_view metric) const {
  const auto prediction = predictions.find(model);
  if (prediction == predictions.end()) return {};
  const auto found = prediction->second.bands.find(metric);
  return found == prediction->second.bands.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> PointResult::predicted(std::string_view model, std::string_view metric) const {
  const auto prediction = predictions.find(model);
  if (prediction == predictions.end()) return {};
  const auto value = prediction->second.metrics.find(metric);
  if (value == prediction->second.metrics.end()) return {};
  return value->second;
}

std::vector<Detail> PointResult::table(std::string_view source, std::string_view name) const {
  const auto prediction = predictions.find(source);
  if (source != simulation && prediction == predictions.end()) return {};
  std::vector<Detail> rows;
  for (const Detail& detail : source == simulation ? simulated.details : prediction->second.details)
    if (detail.table == name) rows.push_back(detail);
  return rows;
}

Validation Validation::declare(ParameterReader& read) {
  return {
      .tolerance = read.quantity({.key = "validate.tolerance",
                                  .unit = Unit::ratio,
                                  .preset = "5%",
                                  .range = {.high = 1, .excludes_low = true},
                                  .help = "A model holds where its relative error is within this"}),
      .up_to =
          read.optional_quantity({.key = "validate.up_to",
                                  .unit = Unit::ratio,
                                  .range = {.high = 1, .excludes_low = true},
                                  .help = "`require` applies under this share of the model's own saturation load"}),
  };
}

std::vector<Metric> Results::headlines() const {
  std::vector<Metric> found;
  std::ranges::copy_if(system.metrics, std::back_inserter(found), &Metric::headline);
  return found;
}

bool Results::has_measurements() const {
  return std::ranges::any_of(points, [](const PointResult& point) { return !point.measured.empty(); });
}

bool Results::deadlocks_at(const PointResult& point) const {
  const Estimate* headline = point.estimate(headlines().front().name);
  return headline != nullptr && headline->status == Status::deadlocked;
}

const Metric* Results::metric(std::string_view name) const {
  const auto found =
      std::ranges::find_if(system.metrics, [&](const Metric& known) { return same_name(known.name, name); });
  return found == system.metrics.end() ? nullptr : &*found;
}

std::vector<std::string> Results::models_of(std::string_view metric) const {
  std::vector<std::string> names;
  for (const ModelSummary& model : models)
    if (std::ranges::any_of(points,
                            [&](const PointResult& point) { return point.predicted(model.name, metric).has_value(); }))
      names.push_back(model.name);
  return names;
}

std::vector<std::string> Results::sources() const {
  std::vector<std::string> names{simulation};
  for (const ModelSummary& model : models) names.push_back(model.name);
  return names;
}

bool Results::varies(std::size_t axis) const {
  // From the end, where a slow axis differs at once.
  return std::ranges::any_of(points | std::views::reverse, [&](const PointResult& point) {
    return point.coordinates[axis] != points.front().coordinates[axis];
  });
}

std::optional<std::size_t> Results::x_axis() const {
  if (axes.empty()) return {};
  for (std::size_t axis = axes.size(); axis-- > 0;)
    if (varies(axis)) return axis;
  return axes.size() - 1;
}

std::string Results::label(const PointResult& point, std::optional<std::size_t> without) const {
  std::vector<std::string> parts;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axis == without || !varies(axis)) continue;
    const std::string value = format_value(point.coordinates[axis], axes[axis].unit);
    parts.push_back(axes[axis].key == "case" ? value : fmt::format("{} = {}", axes[axis].key, value));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<PointCurve> curves_of(const Results& results) {
  const auto x = results.x_axis();
  std::vector<PointCurve> curves;
  std::map<std::vector<Value>, std::size_t> places;
  for (const PointResult& point : results.points) {
    std::vector<Value> others = point.coordinates;
    if (x) others[*x] = {};
    const auto [place, is_new] = places.try_emplace(others, curves.size());
    if (is_new) curves.push_back({results.label(point, x), {}});
    curves[place->second].points.push_back(&point);
  }
  const auto position = [&](const PointResult* point) {
    const double* number = x ? std::get_if<double>(&point->coordinates[*x]) : nullptr;
    return number != nullptr ? *number : infinity;
  };
  for (PointCurve& curve : curves) std::ranges::stable_sort(curve.points, {}, position);
  return curves;
}

const PointResult* peak_of(const Results& results, const PointCurve& curve) {
  const Limit& limit = results.system.limit;
  if (limit.kind != Limit::Kind::peak || curve.points.size() < 2) return nullptr;
  const PointResult* best = std::ranges::max(curve.points, {}, [&](const PointResult* point) {
    return point->interval(limit.metric).value_or(Interval{-infinity}).value;
  });
  return best->interval(limit.metric) ? best : nullptr;
}

bool stands_out(const Results& results, const PointCurve& curve, const PointResult& peak) {
  const std::string& metric = results.system.limit.metric;
  return std::ranges::none_of(curve.points, [&](const PointResult* point) {
    const auto other = point->interval(metric);
    return point != &peak && other && other->high > peak.interval(metric).value().low;
  });
}

}  // namespace weft
