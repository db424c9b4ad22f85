#include "study/study.hpp"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/fabric_outline.hpp"
#include "study/cautions.hpp"
#include "study/fingerprint.hpp"
#include "study/measured/join.hpp"
#include "study/predictions.hpp"
#include "study/scenario/error_list.hpp"
#include "study/search/parallel_search.hpp"
#include "validate/found_limit.hpp"
#include "validate/pictured_points.hpp"

namespace weft {

namespace {

constexpr Ratio placing_precision = 0.02;

std::optional<double> limit_in(const Estimates& estimates) {
  const auto found = estimates.metrics.find(limit_metric);
  if (found == estimates.metrics.end() || !found->second.interval) return {};
  return found->second.interval->value;
}

/// What `auto` goes by: the simulation's limit, or else that of the system's last model that has one inside the
/// simulation's open bracket, or else the lower end of that bracket.
std::optional<double> load_to_go_by(const Limits& found, std::size_t own_models) {
  if (const auto limit = limit_in(found.simulated)) return limit;
  const Bracket bracket = Bracket::among(found.simulated.details);
  for (const Estimates& predicted : found.predicted | std::views::take(own_models) | std::views::reverse)
    if (const auto limit = limit_in(predicted); limit && bracket.contains(*limit)) return limit;
  return bracket.low ? bracket.low : bracket.high;
}

/// What the search by simulation knows of a curve's limit, for each of the curve's points.
std::vector<Detail> limit_details(const Estimates& searched, const Parameter& load) {
  const auto limit = limit_in(searched);
  if (!limit) return Bracket::among(searched.details).details(load.key, load.unit);
  const Interval bracket = searched.metrics.at(limit_metric).interval.value();
  std::vector<Detail> rows{{tables::saturation, load.key, "limit", load.unit, *limit},
                           {tables::saturation, load.key, "low", load.unit, bracket.low},
                           {tables::saturation, load.key, "high", load.unit, bracket.high}};
  if (searched.metrics.at(limit_metric).is_counted)
    rows.push_back({counted_table, load.key, "limit", load.unit, *limit});
  return rows;
}

std::set<std::string> open_brackets(const std::vector<Job>& starts, const std::vector<Limits>& found) {
  std::set<std::string> notes;
  for (std::size_t i = 0; i < found.size(); ++i)
    if (Bracket::among(found[i].simulated.details).has_an_end())
      notes.insert(fmt::format("{}: {}", starts[i].label.empty() ? "auto" : starts[i].label,
                               found[i].simulated.metrics.at(limit_metric).note));
  return notes;
}

/// One that the system does not object to, of each group of points that agree on the parameters that `counts` picks.
std::vector<const Point*> distinct(const System& system, const std::vector<Point>& points,
                                   bool (*counts)(const Parameter&)) {
  std::set<std::string> seen;
  std::vector<const Point*> firsts;
  for (const Point& point : points)
    if (std::string key = fingerprint(system, point.values, counts);
        !seen.contains(key) && system.errors(point.values).empty()) {
      seen.insert(std::move(key));
      firsts.push_back(&point);
    }
  return firsts;
}

bool affects_file_checks(const Parameter& parameter) {
  return parameter.kind == Kind::file || parameter.kind == Kind::text || parameter.kind == Kind::choice ||
         parameter.role != Role::plain;
}

}  // namespace

Study::Study(Scenario scenario, BadPoints bad_points)
    : scenario_(std::move(scenario)),
      points_(points_of(scenario_, bad_points)),
      cautions_(idle_key_cautions(scenario_, points_)) {
  redirect_to_snapshots();
  scenario_.snapshots.naming_originals([&] {
    take_defaults_in_files(scenario_, points_);
    check_files(bad_points);
  });
  const System& system = *scenario_.system;
  const RunSettings settings = scenario_.run_settings();
  const Parameter& load = system.load_among(points_.front().values);
  results_ = {.title = scenario_.title,
              .system = system.description_among(points_.front().values),
              .load_unit = load.unit,
              .models = scenario_.model_summaries(),
              .axes = scenario_.axes(),
              .confidence = settings.confidence,
              .validation = scenario_.validation(),
              .provenance = {.weft_version = WEFT_VERSION,
                             .simgrid_version = Engine::simgrid_version(),
                             .scenario = scenario_.resolved_json()}};
  results_.system.load = load.key;
  results_.plots = scenario_.plots;
  results_.explanations = scenario_.explanations;
  cautions_.insert(scenario_.measured.cautions.begin(), scenario_.measured.cautions.end());
  list_points();
}

void Study::check_files(BadPoints bad_points) {
  const System& system = *scenario_.system;
  const std::vector<const Point*> kinds = distinct(system, points_, affects_file_checks);
  for (const Point* point : kinds) {
    system.check_files(point->values);
    if (const std::string read = system.files_read ? system.files_read(point->values) : ""; !read.empty())
      files_read_.insert(scenario_.snapshots.with_original_names(read));
  }
  load_platforms();
  if (scenario_.edits_links()) cautions_.merge(edited_link_cautions(scenario_, points_));
  if (system.fit && bad_points == BadPoints::refuse) check_fabrics(kinds);
}

void Study::load_platforms() {
  const System& system = *scenario_.system;
  std::map<Path, std::vector<const Values*>> shapes;
  for (const Point* point :
       distinct(system, points_, [](const Parameter& parameter) { return parameter.role == Role::shape; }))
    if (const auto file = scenario_.platform_of(point->values)) shapes[*file].push_back(&point->values);
  for (const auto& [file, values] : shapes)
    scenario_.loaded_platforms[file] = std::make_shared<UserPlatform>(file, scenario_.snapshots, system, values);
}

void Study::check_fabrics(const std::vector<const Point*>& kinds) {
  const System& system = *scenario_.system;
  ErrorList errors;
  for (const Point* point : kinds) {
    if (!system.survey && !scenario_.is_named(point->values)) continue;
    std::shared_ptr<const Fabric> fabric;
    try {
      fabric = scenario_.fabric(point->values, nullptr);
    } catch (const InputError& error) {
      if (error.key == nullptr) throw;
      refuse("{}: {}", place_of(scenario_, *point, error.key), error.what());
    }
    const Fit fit = system.fit(point->values, *fabric);
    for (const auto& [key, reason] : fit.errors) errors.add(place_of(scenario_, *point, key), key, reason);
    if (!fit.errors.empty()) continue;
    for (const std::string& read : fit.read) files_read_.insert(scenario_.snapshots.with_original_names(read));
    if (!fit.caution.empty()) cautions_.insert(fit.caution);
    if (!system.survey) continue;
    if (const auto file = scenario_.platform_of(point->values))
      read_at(file->string(), [&] { system.check_routes(point->values, *fabric); });
    if (const std::string caution = system.caution(point->values, *fabric); !caution.empty()) cautions_.insert(caution);
  }
  errors.refuse_if_any();
}

void Study::redirect_to_snapshots() {
  for (const Parameter& parameter : scenario_.system->parameters) {
    // A platform file has been copied already, and is known by its own name.
    if (parameter.kind != Kind::file || parameter.key == platform_key) continue;
    for (Point& point : points_)
      if (auto* file = std::get_if<std::string>(&point.values.at(parameter.key)))
        *file = scenario_.snapshots.path_of(*file).string();
  }
}

void Study::drop_cautions_lifted_by(const std::string& key) {
  std::erase_if(cautions_,
                [&](const std::string& caution) { return caution.find("unless " + key + ' ') != std::string::npos; });
}

void Study::introduce_to(Observer& observer) const {
  for (const std::string& summary : files_read_) observer.read(summary);
  observer.cautioned(cautions_);
}

void Study::take_snapshots() {
  for (const Path& file : scenario_.parameter_files()) scenario_.snapshots.add(file, file);
  redirect_to_snapshots();
}

Simulator Study::make_simulator(const Folder& folder, SimulatorOptions options) {
  take_snapshots();
  return {scenario_, folder, options};
}

void Study::list_points() {
  results_.points.clear();
  for (const Point& point : points_)
    results_.points.push_back({.coordinates = point.coordinates,
                               .seed = seed_of(scenario_, point.values),
                               .load = std::get<double>(point.values.at(results_.system.load))});
  const std::string unjoined = join_measurements(scenario_, points_, results_);
  // Points that `auto` places have no loads to go by.
  if (!unjoined.empty() && std::ranges::none_of(scenario_.sweeps, &Sweep::automatic)) cautions_.insert(unjoined);
}

void Study::place_points(Simulator* simulator, std::size_t workers, Observer& observer) {
  const auto sweep = std::ranges::find_if(scenario_.sweeps, &Sweep::automatic);
  if (sweep == scenario_.sweeps.end()) return;
  const Parameter& load = scenario_.system->parameter(sweep->key);
  if (results_.system.limit.kind == Limit::Kind::none)
    refuse("{}: {}: `auto` needs a limit, and this workload does not saturate; list the values", sweep->place,
           load.key);
  const auto axis = static_cast<std::size_t>(sweep - scenario_.sweeps.begin()) + (scenario_.cases.empty() ? 0 : 1);
  std::vector<Job> starts;
  std::map<Values, std::size_t> curves;
  const auto start_of = [&](Values values) {
    values[load.key] = usual_load(load);
    return values;
  };
  RunSettings settings = scenario_.run_settings();
  settings.precision = std::max(settings.precision, placing_precision);
  settings.samples.reset();
  for (std::size_t i = 0; i < points_.size(); ++i)
    if (const auto [curve, is_new] = curves.emplace(start_of(points_[i].values), starts.size()); is_new)
      starts.push_back({&curve->first, settings, results_.label(results_.points[i], axis)});
  const auto found = search_limits(scenario_, starts, {&results_.system, &load, &load}, simulator, workers, observer);
  if (const auto notes = open_brackets(starts, found); !notes.empty()) observer.cautioned(notes);
  if (observer.wants_to_stop()) {
    points_.clear();
    return;
  }

  std::vector<Point> placed;
  std::set<Values> taken;
  for (Point& point : points_) {
    const std::size_t curve = curves.at(start_of(point.values));
    const auto limit = load_to_go_by(found[curve], scenario_.system->models.size());
    if (!limit && load.range.high == infinity)
      refuse("{}: {}: `auto` finds no limit to go by; list the values", sweep->place, load.key);
    const double share = std::get<double>(point.values.at(load.key));
    const double placed_load =
        std::clamp(round_to_digits(share * limit.value_or(load.range.high), 3), load.range.low, load.range.high);
    point.values[load.key] = placed_load;
    point.coordinates[axis] = placed_load;
    if (!taken.insert(point.values).second) continue;
    placed.push_back(point);
    searched_limits_.push_back(limit_details(found[curve].simulated, load));
  }
  points_ = std::move(placed);
  list_points();
}

Job Study::job(std::size_t point) const {
  RunSettings settings = scenario_.run_settings();
  settings.seed = results_.points[point].seed;
  const std::string label = results_.label(results_.points[point]);
  const Values& values = points_[point].values;
  const auto lists = values.find("list_messages");
  return {&values, settings, label.empty() ? fmt::format("point {}", point) : label,
          lists != values.end() && lists->second == Value{"true"}};
}

std::vector<Job> Study::jobs() const {
  std::vector<Job> all;
  for (std::size_t point = 0; point < points_.size(); ++point) all.push_back(job(point));
  return all;
}

void Study::simulate(Simulator& simulator, Observer& observer, Shard shard) {
  const std::vector<Job> all = jobs();
  std::vector<Job> share;
  for (std::size_t n = 0; n < shard.share_of(all.size()); ++n) share.push_back(all[shard.point(n)]);
  std::vector<Estimates> estimates = simulator.run(share, observer);
  for (std::size_t n = 0; n < share.size(); ++n) {
    const std::size_t point = shard.point(n);
    if (point < searched_limits_.size())
      std::ranges::copy(searched_limits_[point], std::back_inserter(estimates[n].details));
    results_.points[point].simulated = std::move(estimates[n]);
  }
  attach_pictures(results_);
}

Store Study::open_store(const Folder& folder) {
  take_snapshots();
  return {scenario_, folder};
}

void Study::take_stored(const Folder& folder) {
  if (!Store::is_in(folder)) return;
  const Store store = open_store(folder);
  for (std::size_t point = 0; point < points_.size(); ++point)
    if (auto found = store.find(store.key_of(points_[point].values, job(point).settings)))
      results_.points[point].simulated = std::move(*found);
  attach_pictures(results_);
}

bool Study::resume_from(const Results& earlier, const Folder& folder) {
  const auto sweep = std::ranges::find_if(scenario_.sweeps, &Sweep::automatic);
  const auto has_searched_limit = [](const PointResult& point) {
    return !point.table(simulation, tables::saturation).empty() || Bracket::among(point.simulated.details).has_an_end();
  };
  if (sweep == scenario_.sweeps.end() || !Store::is_in(folder) ||
      std::ranges::none_of(earlier.points, has_searched_limit) ||
      !std::ranges::equal(earlier.axes, results_.axes, {}, &Axis::key, &Axis::key))
    return false;
  const Store store = open_store(folder);
  const auto axis =
      static_cast<std::size_t>(std::ranges::find(results_.axes, sweep->key, &Axis::key) - results_.axes.begin());
  const auto curve_at = [&](std::vector<Value> coordinates) {
    coordinates[axis] = {};
    return coordinates;
  };
  std::map<std::vector<Value>, const Point*> curves;
  for (const Point& point : points_) curves[curve_at(point.coordinates)] = &point;
  std::set<const Point*> found;
  std::vector<Point> placed;
  RunSettings settings = scenario_.run_settings();
  for (const PointResult& old : earlier.points) {
    const auto curve = curves.find(curve_at(old.coordinates));
    if (curve == curves.end()) return false;
    found.insert(curve->second);
    Values& values = placed.emplace_back(Point{curve->second->values, old.coordinates}).values;
    values[sweep->key] = old.load;
    settings.seed = seed_of(scenario_, values);
    if (!store.find(store.key_of(values, settings))) return false;
  }
  if (found.size() < curves.size()) return false;
  points_ = std::move(placed);
  list_points();
  for (std::size_t i = 0; i < points_.size(); ++i) results_.points[i].simulated = earlier.points[i].simulated;
  attach_pictures(results_);
  return true;
}

void Study::attach_pictures(Results& results) const {
  drop_other_pictures(results);
  std::map<std::string, std::shared_ptr<const FabricGraph>> graphs;
  for (const PointResult* point : pictured_points(results)) {
    const auto index = static_cast<std::size_t>(point - results.points.data());
    auto& graph = graphs[platform_fingerprint(*scenario_.system, points_[index].values)];
    if (!graph) graph = std::make_shared<FabricGraph>(graph_of(*scenario_.fabric(points_[index].values, nullptr)));
    results.points[index].fabric = graph;
  }
}

void Study::predict() {
  std::vector<PredictionRequest> requests;
  for (std::size_t i = 0; i < points_.size(); ++i)
    requests.push_back({points_[i].values, &results_.points[i].simulated});
  auto predictions = scenario_.snapshots.naming_originals([&] { return weft::predict(scenario_, requests); });
  for (std::size_t i = 0; i < points_.size(); ++i)
    for (std::size_t model = 0; model < predictions[i].size(); ++model)
      results_.points[i].predictions[results_.models[model].name] = std::move(predictions[i][model]);
}

}  // namespace weft
