#include "app/study.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "app/cautions.hpp"
#include "app/predictions.hpp"
#include "app/saturation.hpp"
#include "app/scenario/faults.hpp"
#include "app/workers.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {

namespace {

constexpr Ratio placing_precision = 0.02;

/// The simulation's limit, or else that of the system's last model that has one.
std::optional<double> best_limit(const std::vector<Estimates>& by_source, std::size_t own_models) {
  const auto limit = [&](std::size_t source) {
    const auto found = by_source[source].metrics.find(limit_metric);
    return found != by_source[source].metrics.end() ? found->second.interval : std::nullopt;
  };
  if (limit(0)) return limit(0)->value;
  for (std::size_t source = own_models; source > 0; --source)
    if (limit(source)) return limit(source)->value;
  return {};
}

/// One of each group of points that agree on the parameters that `counts` picks.
std::vector<const Point*> distinct(const System& system, const std::vector<Point>& points,
                                   bool (*counts)(const Parameter&)) {
  std::set<std::string> seen;
  std::vector<const Point*> firsts;
  for (const Point& point : points)
    if (seen.insert(fingerprint(system, point.values, counts)).second) firsts.push_back(&point);
  return firsts;
}

bool bears_on_files(const Parameter& parameter) {
  return parameter.kind == Kind::file || parameter.kind == Kind::text || parameter.kind == Kind::choice ||
         parameter.role != Role::plain;
}

}  // namespace

Study::Study(Scenario scenario)
    : scenario_(std::move(scenario)), points_(points_of(scenario_)), cautions_(idle_key_cautions(scenario_, points_)) {
  check_files();
  const System& system = *scenario_.system;
  const RunSettings settings = scenario_.run_settings();
  results_ = {.title = scenario_.title,
              .system = system.description,
              .load_unit = system.parameter(system.description.load).unit,
              .models = scenario_.model_summaries(),
              .axes = scenario_.axes(),
              .confidence = settings.confidence,
              .validation = scenario_.validation(),
              .provenance = {.weft_version = WEFT_VERSION,
                             .simgrid_version = Engine::simgrid_version(),
                             .scenario = scenario_.resolved_json()}};
  list_points();
}

void Study::check_files() {
  const System& system = *scenario_.system;
  const std::vector<const Point*> kinds = distinct(system, points_, bears_on_files);
  for (const Point* point : kinds) system.check_files(point->values);
  if (!scenario_.platform) return;
  std::vector<const Values*> shapes;
  for (const Point* point :
       distinct(system, points_, [](const Parameter& parameter) { return parameter.role == Role::shape; }))
    shapes.push_back(&point->values);
  scenario_.loaded_platform = std::make_shared<UserPlatform>(*scenario_.platform, system, shapes);
  if (!system.survey) return cautions_.merge(edited_link_cautions(scenario_, points_));

  Faults faults;
  for (const Point* point : kinds) {
    const Fabric& fabric = scenario_.loaded_platform->surveyed(point->values);
    const Objections misfits = system.misfits(point->values, fabric.hosts());
    for (const auto& [key, reason] : misfits) faults.add(place_of(scenario_, *point, key), key, reason);
    if (misfits.empty()) cautions_.insert(system.caution(point->values, fabric));
  }
  faults.refuse_if_any();
  cautions_.erase("");
}

void Study::list_points() {
  const System& system = *scenario_.system;
  const std::uint64_t seed = scenario_.run_settings().seed;
  results_.points.clear();
  for (const Point& point : points_)
    results_.points.push_back({.coordinates = point.coordinates,
                               .seed = seed_of(system, point.values, seed),
                               .load = std::get<double>(point.values.at(system.description.load))});
}

void Study::place_points(Simulator* simulator, std::size_t workers) {
  const auto sweep = std::ranges::find_if(scenario_.sweeps, &Sweep::automatic);
  if (sweep == scenario_.sweeps.end()) return;
  const Parameter& load = scenario_.system->parameter(sweep->key);
  const auto axis = static_cast<std::size_t>(sweep - scenario_.sweeps.begin()) + (scenario_.cases.empty() ? 0 : 1);
  std::vector<Job> starts;
  std::map<Values, std::size_t> curves;
  const auto start_of = [&](Values values) {
    values[load.key] = load.default_value();
    return values;
  };
  RunSettings settings = scenario_.run_settings();
  settings.precision = std::max(settings.precision, placing_precision);
  settings.samples.reset();
  for (std::size_t i = 0; i < points_.size(); ++i)
    if (const auto [curve, is_new] = curves.emplace(start_of(points_[i].values), starts.size()); is_new)
      starts.push_back({&curve->first, settings, results_.label(results_.points[i], axis)});
  const auto found =
      search_limits(scenario_, starts, {&scenario_.system->description, &load, &load}, simulator, workers);
  if (interrupted()) return points_.clear();

  std::vector<Point> placed;
  std::set<Values> taken;
  for (Point& point : points_) {
    const std::size_t curve = curves.at(start_of(point.values));
    const auto limit = best_limit(found[curve], scenario_.system->models.size());
    if (!limit && load.range.high == infinity)
      refuse("{}: {}: `auto` finds no limit to go by; list the values", sweep->place, load.key);
    const double share = std::get<double>(point.values.at(load.key));
    point.coordinates[axis] = point.values[load.key] =
        std::clamp(round_to_digits(share * limit.value_or(load.range.high), 3), load.range.low, load.range.high);
    if (!taken.insert(point.values).second) continue;
    placed.push_back(point);
    if (simulator != nullptr)
      searched_limits_.push_back({tables::saturation, load.key, "limit", load.unit, limit.value_or(infinity)});
  }
  points_ = std::move(placed);
  list_points();
}

std::vector<Job> Study::jobs() const {
  std::vector<Job> all;
  RunSettings settings = scenario_.run_settings();
  for (std::size_t i = 0; i < points_.size(); ++i) {
    settings.seed = results_.points[i].seed;
    const std::string label = results_.label(results_.points[i]);
    all.push_back({&points_[i].values, settings, label.empty() ? fmt::format("point {}", i) : label});
  }
  return all;
}

void Study::simulate(Simulator& simulator) {
  std::vector<Estimates> estimates = simulator.run(jobs());
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (i < searched_limits_.size() && searched_limits_[i].value < infinity)
      estimates[i].details.push_back(searched_limits_[i]);
    results_.points[i].simulated = std::move(estimates[i]);
  }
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
