#include "study/scenario/points.hpp"

#include <span>

#include "study/fingerprint.hpp"
#include "study/scenario/error_list.hpp"

namespace weft {
namespace {

constexpr std::size_t sampled_points = 500;
constexpr std::size_t prime_stride = 1'000'003;

Value coordinate_of(const Parameter& parameter, const Value& value, const Path& folder) {
  if (std::holds_alternative<double>(value)) return value;
  if (value == Value{}) return parameter.absent;
  // A path as it was typed, so that results do not depend on where weft was started.
  if (parameter.names_file(value) && !format_exact(value).starts_with(shipped_prefix))
    return Path(format_exact(value)).lexically_proximate(folder.empty() ? "." : folder).string();
  return format_exact(value);
}

std::string place_of(const Scenario& scenario, const Case& active, const std::string& key) {
  if (const auto sweep = std::ranges::find(scenario.sweeps, key, &Sweep::key); sweep != scenario.sweeps.end())
    return sweep->place;
  for (const Settings* settings : {&active.settings, &scenario.parameters})
    if (const auto setting = settings->find(key); setting != settings->end()) return setting->second.place;
  // The key has its default, so the fault lies with one that was given.
  for (const Settings* settings : {&active.settings, &scenario.parameters})
    if (!settings->empty()) return settings->begin()->second.place;
  return scenario.sweeps.empty() ? scenario.file.string() + ":1" : scenario.sweeps.front().place;
}

/// The points of one case, each made when it is asked for.
class Grid {
 public:
  Grid(const Scenario& scenario, const Case& active) : scenario_(&scenario), first_{values_of(active.settings), {}} {
    const Declarations& declarations = scenario.system->parameters;
    Values common = values_of(scenario.parameters);
    for (const auto& [key, setting] : active.settings) common.erase(rival_of(declarations, key));
    for (const Sweep& sweep : scenario.sweeps) common.erase(rival_of(declarations, sweep.key));
    first_.values.merge(common);
    for (const Parameter& parameter : declarations)
      if (parameter.preset_under && !first_.values.contains(parameter.key) &&
          std::ranges::find(scenario.sweeps, parameter.key, &Sweep::key) == scenario.sweeps.end())
        dependent_.push_back(&parameter);
    first_.values.merge(defaults_of(declarations));
    if (!scenario.cases.empty()) first_.coordinates.emplace_back(active.name);
    for (const Sweep& sweep : scenario.sweeps) size_ = sweep.values.size() * (scenario.sweeps_are_rows ? 1 : size_);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] Point operator[](std::size_t index) const {
    Point point = first_;
    std::size_t stride = size_;
    for (const Sweep& sweep : scenario_->sweeps) {
      stride = scenario_->sweeps_are_rows ? 1 : stride / sweep.values.size();
      const Value& value = sweep.values[index / stride % sweep.values.size()];
      point.values[sweep.key] = value;
      point.coordinates.push_back(
          coordinate_of(scenario_->system->parameter(sweep.key), value, scenario_->file.parent_path()));
    }
    for (const Parameter* parameter : dependent_) point.values[parameter->key] = parameter->default_among(point.values);
    return point;
  }

  /// Successive samples are scattered over the whole grid, starting from its last point.
  [[nodiscard]] Point sample(std::size_t number) const { return (*this)[size_ - 1 - number * prime_stride % size_]; }

 private:
  const Scenario* scenario_;
  Point first_;
  std::vector<const Parameter*> dependent_;  ///< Those whose default goes by another key.
  std::size_t size_ = 1;
};

std::map<std::string, Values> defaults_by_files(const System& system, std::span<const Point> points) {
  std::map<std::string, Values> by_files;
  for (const Point& point : points) {
    const std::string files =
        fingerprint(system, point.values, [](const Parameter& each) { return each.kind == Kind::file; });
    if (!by_files.contains(files) && system.errors(point.values).empty())
      by_files[files] = system.defaults_in_files(point.values);
  }
  return by_files;
}

}  // namespace

std::vector<Point> points_of(const Scenario& scenario, BadPoints bad_points) {
  const std::vector<Case> cases = scenario.cases.empty() ? std::vector<Case>(1) : scenario.cases;
  ErrorList errors;
  const auto check = [&](const Point& point, const Case& active) {
    if (bad_points == BadPoints::keep) return;
    for (const auto& [key, reason] : scenario.system->errors(point.values))
      errors.add(place_of(scenario, active, key), key, reason);
  };
  // A sample of a large sweep comes first, so that its refusal is quick.
  for (const Case& active : cases) {
    const Grid grid(scenario, active);
    for (std::size_t i = 0; i < std::min(grid.size(), sampled_points); ++i) check(grid.sample(i), active);
  }
  errors.refuse_if_any();
  std::vector<Point> points;
  for (const Case& active : cases) {
    const Grid grid(scenario, active);
    for (std::size_t i = 0; i < grid.size(); ++i) {
      points.push_back(grid[i]);
      check(points.back(), active);
      const Parameter& load = scenario.system->load_among(points.back().values);
      if (const Parameter& first = scenario.system->load_among(points.front().values); &load != &first)
        errors.add(place_of(scenario, active, load.key), load.key,
                   fmt::format("is the load of this point, and {} is that of another; give all points the same kind of "
                               "load and workload",
                               first.key));
    }
  }
  errors.refuse_if_any();
  const auto is_bad = [&](const Point& point) { return !scenario.system->errors(point.values).empty(); };
  return bad_points == BadPoints::keep && std::ranges::all_of(points, is_bad) ? points_of(scenario) : points;
}

std::string place_of(const Scenario& scenario, const Point& point, const std::string& key) {
  if (scenario.cases.empty()) return place_of(scenario, Case{}, key);
  return place_of(scenario,
                  *std::ranges::find(scenario.cases, std::get<std::string>(point.coordinates[0]), &Case::name), key);
}

void take_defaults_in_files(Scenario& scenario, std::vector<Point>& points) {
  const System& system = *scenario.system;
  if (!system.defaults_in_files) return;
  const std::size_t per_case = points.size() / std::max<std::size_t>(1, scenario.cases.size());
  for (std::size_t first = 0; first < points.size(); first += per_case) {
    const std::span own = std::span(points).subspan(first, per_case);
    Settings& settings = scenario.cases.empty() ? scenario.parameters : scenario.cases[first / per_case].settings;
    const std::map<std::string, Values> by_files = defaults_by_files(system, own);
    for (const auto& [files, defaults] : by_files)
      for (const auto& [key, value] : defaults) {
        if (settings.contains(key) || scenario.parameters.contains(key) ||
            std::ranges::count(scenario.sweeps, key, &Sweep::key) > 0)
          continue;
        const std::string place = place_of(scenario, own.front(), key);
        if (std::ranges::any_of(by_files, [&](const auto& other) { return other.second != defaults; }))
          refuse("{}: {}: only some of the swept files give this; set it, or put the files into cases", place, key);
        settings[key] = {value, place};
        for (Point& point : own) point.values[key] = value;
      }
  }
}

std::uint64_t seed_of(const Scenario& scenario, const Values& given) {
  Values values = scenario.system->plainer_values ? scenario.system->plainer_values(given) : Values{};
  values.insert(given.begin(), given.end());
  const bool is_common = scenario.has_common_random_numbers();
  const auto counts = [&](const Parameter& parameter) {
    // Where a file lies must not change a result.
    return !is_common && parameter.role != Role::method && parameter.kind != Kind::file &&
           values.at(parameter.key) != parameter.default_among(values);
  };
  // 53 bits, which any reader of JSON keeps.
  return stable_hash(fingerprint(*scenario.system, values, counts), scenario.run_settings().seed) >> 11U;
}

}  // namespace weft
