#include "study/optimise/survey.hpp"

#include "core/errors.hpp"
#include "study/cautions.hpp"

namespace weft {
namespace {

Survey blocked_by(const Objections& objections) {
  return {fmt::format("{}: {}", objections.front().key, objections.front().reason)};
}

}  // namespace

Survey survey_of(const Scenario& scenario, const Point& point) {
  const System& system = *scenario.system;
  if (const Objections objections = system.objections(point.values); !objections.empty()) return blocked_by(objections);
  Values values = point.values;
  // The simulation measures these, whatever the parameter of that name says.
  for (const Metric& metric : system.description.metrics)
    if (metric.simulated) values.erase(metric.name);
  if (system.survey) {
    std::shared_ptr<const Fabric> fabric;
    try {
      fabric = scenario.fabric(point.values, nullptr);
    } catch (const Misfit& misfit) {
      return {misfit.what()};
    }
    if (const Fit fit = system.fit(point.values, *fabric); !fit.misfits.empty()) return blocked_by(fit.misfits);
    if (const auto file = scenario.platform_of(point.values))
      read_at(file->string(), [&] { system.check_routes(point.values, *fabric); });
    for (const auto& [key, value] : system.implied_values(point.values, *fabric)) values[key] = value;
    for (const auto& [metric, value] : system.exact_metrics(point.values, *fabric)) values[metric] = value;
  }
  Survey found;
  for (const std::string& name : scenario.goal.value().names())
    if (const auto value = values.find(name); value != values.end() && std::holds_alternative<double>(value->second))
      found.exact[name] = Interval::around(std::get<double>(value->second), 0);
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
