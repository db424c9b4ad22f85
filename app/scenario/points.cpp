#include "app/scenario/points.hpp"

#include "app/scenario/faults.hpp"

namespace weft {
namespace {

Value coordinate_of(const Parameter& parameter, const Value& value, const Path& folder) {
  if (std::holds_alternative<double>(value)) return value;
  if (value == Value{}) return parameter.absent;
  // A path as it was typed, so that results do not depend on where weft was started.
  if (parameter.kind == Kind::file)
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

std::vector<Point> points_of_case(const Scenario& scenario, const Case& active) {
  Point first{values_of(active.settings), {}};
  first.values.merge(values_of(scenario.parameters));
  first.values.merge(defaults_of(scenario.system->parameters));
  if (!scenario.cases.empty()) first.coordinates.emplace_back(active.name);
  std::vector<Point> points{first};
  for (const Sweep& sweep : scenario.sweeps) {
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const Value& value : sweep.values) {
        longer.push_back(point);
        longer.back().values[sweep.key] = value;
        longer.back().coordinates.push_back(
            coordinate_of(scenario.system->parameter(sweep.key), value, scenario.file.parent_path()));
      }
    }
    points = std::move(longer);
  }
  return points;
}

}  // namespace

std::vector<Point> points_of(const Scenario& scenario) {
  std::vector<Point> points;
  Faults faults;
  for (const Case& active : scenario.cases.empty() ? std::vector<Case>(1) : scenario.cases) {
    for (Point& point : points_of_case(scenario, active)) {
      for (const auto& [key, reason] : scenario.system->objections(point.values))
        faults.add(place_of(scenario, active, key), key, reason);
      points.push_back(std::move(point));
    }
  }
  faults.refuse_if_any();
  return points;
}

std::string fingerprint(const System& system, const Values& values,
                        const std::function<bool(const Parameter&)>& counts) {
  std::string text = system.description.name;
  for (const auto& [key, value] : values)
    if (counts(system.parameter(key))) text += fmt::format("\n{}={}", key, format_exact(value));
  return text;
}

std::string platform_fingerprint(const System& system, const Values& values) {
  return fingerprint(system, values, [](const Parameter& parameter) {
    return parameter.role == Role::shape || parameter.role == Role::link;
  });
}

std::uint64_t seed_of(const System& system, const Values& values, std::uint64_t run_seed) {
  const auto counts = [&](const Parameter& parameter) {
    // Where a file lies must not change a result.
    return parameter.role != Role::method && parameter.kind != Kind::file &&
           values.at(parameter.key) != parameter.default_value();
  };
  // 53 bits, which any reader of JSON keeps.
  return stable_hash(fingerprint(system, values, counts), run_seed) >> 11U;
}

}  // namespace weft
