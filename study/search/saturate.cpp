#include "study/search/saturate.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "study/cautions.hpp"
#include "study/search/parallel_search.hpp"
#include "study/study.hpp"

namespace weft {
namespace {

Target target_of(const Description& system, const std::string& typed) {
  const std::size_t equals = typed.find('=');
  if (equals == std::string::npos) refuse("expected METRIC=VALUE, as in latency=50us");
  const std::string_view name = trimmed(std::string_view(typed).substr(0, equals));
  std::vector<std::string> names;
  for (const Metric& metric : system.metrics) {
    if (same_name(metric.name, name)) return {metric, parse_quantity(trimmed(typed.substr(equals + 1)), metric.unit)};
    names.push_back(metric.name);
  }
  refuse("unknown metric {}; {}", excerpt(name), suggestion(name, names));
}

/// A search along the key that stands for the scenario's load puts that key in its place.
Goal goal_of(Scenario& scenario, const Description& about, const SearchRequest& request) {
  const System& system = *scenario.system;
  if (about.limit.kind == Limit::Kind::none && request.until.empty())
    refuse("this workload does not saturate; give a target, as in --until {}=1ms",
           std::ranges::find_if(about.metrics, &Metric::headline)->name);
  const std::string rival = rival_of(system.parameters, about.load);
  const Parameter* load = &system.parameter(scenario.gives(rival) ? rival : about.load);
  Goal goal{&about, load, request.along.empty() ? load : find_parameter(system.parameters, request.along)};
  if (goal.along == nullptr)
    refuse("--along: unknown key {}; {}", excerpt(request.along),
           suggestion(request.along, keys_of(system.parameters)));
  if (goal.along->key == rival_of(system.parameters, load->key)) {
    scenario.forget(load->key);
    scenario.parameters[goal.along->key] = {usual_load(*goal.along), "--along"};
    goal.load = goal.along;
  }
  if (!goal.along->is_numeric()) refuse("--along: {} is not a number", goal.along->key);
  if ((scenario.platform || scenario.gives(platform_key)) &&
      (goal.along->role == Role::link || goal.along->role == Role::shape))
    refuse("--along: {} cannot vary, as the file under `platform:` sets it", goal.along->key);
  for (const Sweep& sweep : scenario.sweeps)
    if (sweep.automatic && sweep.key != goal.along->key)
      refuse("{}: {}: needs values, not `auto`, for a search along another key", sweep.place, sweep.key);
  if (!request.until.empty()) goal.until = read_at("--until", [&] { return target_of(about, request.until); });
  return goal;
}

/// Takes the searched key out of the sweep, to start from the middle of its values. Returns their range.
std::optional<Range> stop_sweeping(Scenario& scenario, const std::string& key) {
  const auto sweep = std::ranges::find(scenario.sweeps, key, &Sweep::key);
  if (sweep == scenario.sweeps.end()) return {};
  std::vector<double> numbers;
  for (const Value& value : sweep->values)
    if (const auto* number = std::get_if<double>(&value); number != nullptr && !sweep->automatic)
      numbers.push_back(*number);
  std::ranges::sort(numbers);
  if (!numbers.empty()) scenario.parameters[key] = {numbers[numbers.size() / 2], sweep->place};
  scenario.parameters.erase(rival_of(scenario.system->parameters, key));
  scenario.sweeps.erase(sweep);
  return numbers.size() > 1 ? std::optional(Range{numbers.front(), numbers.back()}) : std::nullopt;
}

/// A key that takes a share or a count is searched as a count, from none on.
Parameter as_count(Parameter key, Scenario& scenario) {
  scenario.forget(key.key);
  key.kind = Kind::integer;
  key.unit = Unit::none;
  return key;
}

void refuse_if_idle(const std::string& along, const Study& study) {
  std::string condition;
  for (const Point& point : study.points()) {
    const auto idle = idle_at(*study.scenario().system, point.values);
    if (!idle.contains(along)) return;
    condition = idle.at(along);
  }
  refuse("--along: {} has no effect unless {}", along, condition);
}

Prediction as_prediction(Estimates found) {
  const Estimate& limit = found.metrics.at(limit_metric);
  if (!limit.interval) return {.refusal = limit.note};
  return {{{limit_metric, round_to_digits(limit.interval->value, 7)}}, std::move(found.details)};
}

void note_if_outside(Estimate& limit, const Range& swept, const Goal& goal) {
  if (!limit.interval || (limit.interval->high >= swept.low && limit.interval->low <= swept.high)) return;
  const bool saturated = goal.is_stability() && goal.along == goal.load && limit.interval->high < swept.low;
  if (!limit.note.empty()) limit.note += "; ";
  limit.note += fmt::format("the swept range from {} to {} {}, so the search went beyond it",
                            format_quantity(swept.low, goal.along->unit), format_quantity(swept.high, goal.along->unit),
                            saturated ? "is saturated throughout" : "has no limit in it");
}

}  // namespace

Results saturate(Scenario scenario, const SearchRequest& request, const Folder& folder, SimulatorOptions options,
                 Observer& observer) {
  scenario.forget_measurements();
  const Description about = scenario.system->description_among(points_of(scenario).front().values);
  Goal goal = goal_of(scenario, about, request);
  std::optional<Parameter> count;
  if (goal.along->is_share_or_count) goal.along = &count.emplace(as_count(*goal.along, scenario));
  const auto swept = stop_sweeping(scenario, goal.along->key);
  if (goal.along == goal.load && !scenario.gives(goal.load->key) && goal.load->preset.empty())
    scenario.parameters[goal.load->key] = {usual_load(*goal.load), "--along"};
  Study study(std::move(scenario));
  refuse_if_idle(goal.along->key, study);
  study.drop_cautions_lifted_by(goal.along->key);
  study.introduce_to(observer);
  Simulator simulator = study.make_simulator(folder, options);
  auto found = search_limits(study.scenario(), study.jobs(), goal, &simulator, options.workers, observer);

  Results results = std::move(study.results());
  results.system.metrics = {{limit_metric, goal.along->unit, "The " + goal.in_words(), true}};
  results.system.load = goal.along->key;
  results.system.limit = {};
  for (std::size_t i = 0; i < found.size(); ++i) {
    PointResult& point = results.points[i];
    point.simulated = std::move(found[i].simulated);
    if (swept && !point.simulated.metrics.empty())
      note_if_outside(point.simulated.metrics.at(limit_metric), *swept, goal);
    for (std::size_t model = 0; model < results.models.size(); ++model)
      if (!found[i].predicted[model].metrics.empty())
        point.predictions[results.models[model].name] = as_prediction(std::move(found[i].predicted[model]));
  }
  return results;
}

}  // namespace weft
