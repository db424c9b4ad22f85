#include "study/calibrate/misfit.hpp"

#include <cmath>

namespace weft {
namespace {

/// Of a value that is saturated, or 0.
constexpr double largest_log_ratio = 7;

Values overridden(const Values& values, Values changed) {
  changed.insert(values.begin(), values.end());
  return changed;
}

std::optional<double> value_along(const Curve& curve, double load, const std::string& metric) {
  Prediction prediction = curve(load);
  if (!prediction.metrics.contains(metric) && prediction.finish) prediction.finish(prediction);
  const auto found = prediction.metrics.find(metric);
  return found == prediction.metrics.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Misfit::Misfit(Study& study) : study_(&study), predictor_(study.scenario(), nullptr) {
  const Results& results = study.results();
  std::map<Values, std::size_t> places;
  for (std::size_t index = 0; index < results.points.size(); ++index) {
    const PointResult& point = results.points[index];
    for (const Measured& measured : point.measured) {
      if (!measured.is_calibrated || measured.is_derived || measured.value <= 0) continue;
      if (points_.empty() || points_.back() != index) points_.push_back(index);
      const Values& values = study.points()[index].values;
      const auto [place, is_new] = places.try_emplace(overridden(values, {{results.system.load, 0.0}}), series_.size());
      if (is_new) series_.push_back({values});
      series_[place->second].rows.push_back({points_.size() - 1, point.load, measured.metric, measured.value});
      if (results.metric(measured.metric)->unit == Unit::seconds)
        shortest_time_ = std::min(shortest_time_, measured.value);
    }
  }
  for (Series& series : series_) choose_model(series);
}

void Misfit::choose_model(Series& series) {
  // A system's better model comes later.
  const std::vector<Model<Values>>& models = study_->scenario().system->models;
  for (series.model = models.size(); series.model-- > 0;) {
    const auto needs = models[series.model].measured;
    if (needs != nullptr && !needs(series.values).empty()) continue;
    const Curve& curve = predictor_.curve_of(series.model, series.values);
    if (std::ranges::all_of(series.rows,
                            [&](const Row& row) { return value_along(curve, row.load, row.metric).has_value(); }))
      return;
  }
  refuse("calibrate steers by a model, and none gives all that was measured at {}; `weft predict` shows what they give",
         study_->job(points_[series.rows.front().place]).label);
}

Numbers Misfit::log_ratios(const Values& changed) {
  Numbers ratios;
  for (const Series& series : series_) {
    const Curve& curve = predictor_.curve_of(series.model, overridden(series.values, changed));
    for (const Row& row : series.rows) {
      const double value = value_along(curve, row.load, row.metric).value_or(infinity);
      ratios.push_back(
          std::clamp(std::log(value / row.measured) + row.log_correction, -largest_log_ratio, largest_log_ratio));
    }
  }
  return ratios;
}

double Misfit::simulate(const Values& changed, Simulator& simulator, Observer& observer) {
  std::vector<Values> values;
  for (const std::size_t point : points_) values.push_back(overridden(study_->points()[point].values, changed));
  std::vector<Job> jobs;
  for (std::size_t place = 0; place < points_.size(); ++place) {
    Job& job = jobs.emplace_back(study_->job(points_[place]));
    job.values = &values[place];
    job.lists_messages = false;
  }
  const std::vector<Estimates> simulated = simulator.run(jobs, observer);
  const Numbers modelled = log_ratios(changed);
  auto by_model = modelled.begin();
  double largest = 0;
  for (Series& series : series_) {
    for (Row& row : series.rows) {
      const double before = *by_model++;
      const auto found = simulated[row.place].metrics.find(row.metric);
      if (found == simulated[row.place].metrics.end() || !found->second.interval) continue;
      const double change = std::log(found->second.interval->value / row.measured) - before;
      if (!std::isfinite(change) || std::abs(before) == largest_log_ratio) continue;
      row.log_correction += change;
      largest = std::max(largest, std::abs(change));
    }
  }
  return largest;
}

}  // namespace weft
