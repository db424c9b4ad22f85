#include "app/study.hpp"

#include <set>

#include <fmt/format.h>

#include "app/predictions.hpp"

namespace weft {

namespace {

void check_named_files(const System& system, const std::vector<Point>& points) {
  const auto bears_on_files = [](const Parameter& parameter) {
    return parameter.kind == Kind::file || parameter.kind == Kind::text || parameter.kind == Kind::choice ||
           parameter.role != Role::plain;
  };
  std::set<std::string> checked;
  for (const Point& point : points)
    if (checked.insert(fingerprint(system, point.values, bears_on_files)).second) system.check_files(point.values);
}

}  // namespace

Study::Study(Scenario scenario) : scenario_(std::move(scenario)), points_(points_of(scenario_)) {
  check_named_files(*scenario_.system, points_);
  check_platform(scenario_, points_);
  const System& system = *scenario_.system;
  const RunSettings settings = scenario_.run_settings();
  results_ = {.title = scenario_.title,
              .system = system.description,
              .load_unit = system.parameter(system.description.load).unit,
              .models = system.model_summaries(),
              .axes = scenario_.axes(),
              .confidence = settings.confidence,
              .validation = scenario_.validation(),
              .provenance = {.weft_version = WEFT_VERSION,
                             .simgrid_version = Engine::simgrid_version(),
                             .scenario = scenario_.resolved_json()}};
  for (const Point& point : points_)
    results_.points.push_back({.coordinates = point.coordinates,
                               .seed = seed_of(system, point.values, settings.seed),
                               .load = std::get<double>(point.values.at(system.description.load))});
}

void Study::simulate(Simulator& simulator) {
  std::vector<Job> jobs;
  RunSettings settings = scenario_.run_settings();
  for (std::size_t i = 0; i < points_.size(); ++i) {
    settings.seed = results_.points[i].seed;
    const std::string label = results_.label(results_.points[i]);
    jobs.push_back({points_[i].values, settings, label.empty() ? fmt::format("point {}", i) : label});
  }
  std::vector<Estimates> estimates = simulator.run(jobs);
  for (std::size_t i = 0; i < points_.size(); ++i) results_.points[i].simulated = std::move(estimates[i]);
}

void Study::predict() {
  std::vector<Question> questions;
  for (std::size_t i = 0; i < points_.size(); ++i)
    questions.push_back({points_[i].values, &results_.points[i].simulated});
  auto predictions = weft::predict(scenario_, questions);
  for (std::size_t i = 0; i < points_.size(); ++i)
    for (std::size_t model = 0; model < predictions[i].size(); ++model)
      results_.points[i].predictions[results_.models[model].name] = std::move(predictions[i][model]);
}

}  // namespace weft
