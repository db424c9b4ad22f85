#include "study/optimise/survey.hpp"

#include "core/errors.hpp"
#include "study/cautions.hpp"
#include "study/scenario/error_list.hpp"

namespace weft {
namespace {

Survey blocked_by(const KeyErrors& errors) {
  return {fmt::format("{}: {}", errors.front().key, errors.front().reason)};
}

bool is_measured(const Description& system, const std::string& name) {
  return std::ranges::any_of(system.metrics,
                             [&](const Metric& metric) { return metric.simulated && metric.name == name; });
}

/// Why a name has no value at a point. Empty if it has one.
std::string why_absent(const Scenario& scenario, const Values& values, const std::string& name) {
  const System& system = *scenario.system;
  if (!is_measured(system.description, name)) {
    if (values.at(name) != Value{}) return "";
    if (system.implied_values && system.implied_values(values, *scenario.fabric(values, nullptr)).contains(name))
      return "";
    return name + " has no value unless it is set to a number";
  }
  const Description here = system.description_among(values);
  if (!is_measured(here, name))
    return fmt::format("{} is not measured under this workload, whose main metric is {}", name,
                       std::ranges::find_if(here.metrics, &Metric::headline)->name);
  const auto conditions = system.idle_keys(values).conditions;
  // Where a key has the metric's name, the condition is the key's.
  if (!conditions.contains(name) || values.contains(name)) return "";
  return fmt::format("{} is not measured unless {}", name, conditions.at(name));
}

/// Empty if the name has a value at some point.
std::string why_always_absent(const Scenario& scenario, const std::vector<Point>& points, const std::string& name) {
  std::string reason;
  for (const Point& point : points) {
    if (!scenario.system->errors(point.values).empty()) continue;
    try {
      reason = why_absent(scenario, point.values, name);
    } catch (const InputError& error) {
      if (error.key == nullptr) throw;
      continue;
    }
    if (reason.empty()) break;
  }
  return reason;
}

void add_values_of(const Fabric& fabric, const System& system, const Point& point, Values& values) {
  for (const auto& [key, value] : system.implied_values(point.values, fabric)) values[key] = value;
  for (const auto& [metric, value] : system.exact_metrics(point.values, fabric)) values[metric] = value;
}

}  // namespace

void check_goal(const Scenario& scenario, const std::vector<Point>& points) {
  ErrorList errors;
  for (const auto& [name, place] : scenario.goal.value().places)
    if (const std::string reason = why_always_absent(scenario, points, name); !reason.empty())
      errors.add(place, "optimise", reason);
  errors.refuse_if_any();
}

Survey survey_of(const Scenario& scenario, const Point& point) {
  const System& system = *scenario.system;
  if (const KeyErrors errors = system.errors(point.values); !errors.empty()) return blocked_by(errors);
  Values values = point.values;
  // The simulation measures these, whatever the parameter of that name says.
  for (const Metric& metric : system.description.metrics)
    if (metric.simulated) values.erase(metric.name);
  if (system.survey || scenario.is_named(point.values)) {
    std::shared_ptr<const Fabric> fabric;
    try {
      fabric = scenario.fabric(point.values, nullptr);
    } catch (const InputError& error) {
      if (error.key == nullptr) throw;
      return {error.what()};
    }
    if (const Fit fit = system.fit(point.values, *fabric); !fit.errors.empty()) return blocked_by(fit.errors);
    if (const auto file = scenario.platform_of(point.values))
      read_at(file->string(), [&] { system.check_routes(point.values, *fabric); });
    if (system.survey) add_values_of(*fabric, system, point, values);
  }
  Survey found;
  for (const std::string& name : scenario.goal.value().names()) {
    if (const auto value = values.find(name); value != values.end() && std::holds_alternative<double>(value->second))
      found.exact[name] = Interval::around(std::get<double>(value->second), 0);
    else if (std::string reason = why_absent(scenario, point.values, name); !reason.empty())
      return {std::move(reason)};
  }
  return found;
}

Values identity_of(const Scenario& scenario, const Point& point) {
  const std::vector<std::string> names = scenario.goal.value().names();
  Values values = point.values;
  for (const auto& [key, condition] : idle_at(*scenario.system, point.values))
    if (std::ranges::find(names, key) == names.end()) values.erase(key);
  return values;
}

}  // namespace weft
