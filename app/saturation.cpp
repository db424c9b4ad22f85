#include "app/saturation.hpp"

#include <algorithm>
#include <cmath>

#include "app/log.hpp"
#include "app/output.hpp"
#include "app/predictions.hpp"
#include "app/progress.hpp"
#include "app/study.hpp"
#include "app/wire.hpp"
#include "app/workers.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "report/table.hpp"
#include "sim/engine.hpp"

namespace weft {
namespace {

/// Bounds a probe for a target or a peak, at this many samples over the square of the precision.
constexpr double probe_effort = 400;
constexpr Ratio model_precision = 1e-8;
constexpr Ratio model_peak_precision = 0.003;

Estimates simulate_probe(const Description& system, Simulator& simulator, const Values& values, RunSettings settings,
                         Probe probe, bool seeks_peak) {
  const auto run = [&] { return simulator.run({{&values, settings, ""}}).front(); };
  const std::uint64_t all = settings.samples.value_or(settings.max_samples);
  const auto usual = static_cast<std::uint64_t>(
      std::min(probe_effort / (settings.precision * settings.precision), static_cast<double>(all)));
  settings.precision = probe.precision;
  settings.stability_only = probe.stability_only;
  settings.max_samples = probe.stability_only ? all : usual;
  settings.samples = seeks_peak ? std::optional(usual / 10 + 2) : std::nullopt;
  Estimates found = run();
  if (seeks_peak || settings.max_samples == all || !is_too_short(system, found)) return found;
  // The fabric's own time scales ask for more.
  settings.max_samples = all;
  return run();
}

std::vector<Estimates> search_from(const Scenario& scenario, const Job& start, const Goal& goal, Simulator* simulator) {
  const System& system = *scenario.system;
  const auto admits = [&](const Values& values) { return system.objections(values).empty(); };
  const bool seeks_peak = !goal.until && system.description.limit.kind == Limit::Kind::peak;
  std::vector<Estimates> found(1);
  if (simulator != nullptr) {
    // One seed for all probes, so that neighbours differ by their values more than by chance.
    RunSettings whole = start.settings;
    whole.seed = seed_of(system, *start.values, scenario.run_settings().seed);
    const Oracle simulated = [&](const Values& values, Probe probe) {
      return simulate_probe(system.description, *simulator, values, whole, probe, seeks_peak);
    };
    found[0] = find_limit(goal, *start.values, simulated, whole.precision, admits);
  }

  // Only now, as a process that has an engine cannot fork another.
  const auto engine = scenario.edits_links() ? std::make_unique<Engine>(scenario.loaded_platform->loadable()) : nullptr;
  Predictor predictor(scenario, engine.get());
  for (std::size_t model = 0; model < scenario.models.size(); ++model) {
    const Oracle predicted = [&](const Values& values, Probe /*wanted*/) {
      return as_estimates(predictor.predict(model, {values}));
    };
    found.push_back(
        find_limit(goal, *start.values, predicted, seeks_peak ? model_peak_precision : model_precision, admits));
  }
  return found;
}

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

Goal goal_of(const Scenario& scenario, const SearchRequest& request) {
  const System& system = *scenario.system;
  const Parameter* load = &system.parameter(system.description.load);
  Goal goal{&system.description, load, request.along.empty() ? load : find_parameter(system.parameters, request.along)};
  if (goal.along == nullptr)
    refuse("--along: unknown key {}; {}", excerpt(request.along),
           suggestion(request.along, keys_of(system.parameters)));
  if (!goal.along->is_numeric()) refuse("--along: {} is not a number", goal.along->key);
  if (scenario.platform && (goal.along->role == Role::link || goal.along->role == Role::shape))
    refuse("--along: {} cannot vary, as the file under `platform:` sets it", goal.along->key);
  for (const Sweep& sweep : scenario.sweeps)
    if (sweep.automatic && sweep.key != goal.along->key)
      refuse("{}: {}: needs values, not `auto`, for a search along another key", sweep.place, sweep.key);
  if (!request.until.empty())
    goal.until = read_at("--until", [&] { return target_of(system.description, request.until); });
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
  scenario.sweeps.erase(sweep);
  return numbers.size() > 1 ? std::optional(Range{numbers.front(), numbers.back()}) : std::nullopt;
}

Prediction as_prediction(Estimates found) {
  const Estimate& limit = found.metrics.at(limit_metric);
  if (!limit.interval) return {.refusal = limit.note};
  return {{{limit_metric, round_to_digits(limit.interval->value, 7)}}, std::move(found.details)};
}

void note_if_outside(Estimate& limit, const Range& swept, const Goal& goal) {
  if (!limit.interval || (limit.interval->high >= swept.low && limit.interval->low <= swept.high)) return;
  const bool saturated = !goal.until && goal.along == goal.load && goal.system->limit.kind == Limit::Kind::saturation &&
                         limit.interval->high < swept.low;
  limit.note = fmt::format("the swept range from {} to {} {}, so the search went beyond it",
                           format_quantity(swept.low, goal.along->unit), format_quantity(swept.high, goal.along->unit),
                           saturated ? "is saturated throughout" : "has no limit in it");
}

}  // namespace

std::vector<std::vector<Estimates>> search_limits(const Scenario& scenario, const std::vector<Job>& starts,
                                                  const Goal& goal, Simulator* simulator, std::size_t workers) {
  std::vector<std::vector<Estimates>> found(starts.size(), std::vector<Estimates>(1 + scenario.models.size()));
  Progress progress(starts.size());
  const auto search = [&](std::size_t i) {
    log::set_level(log::Level::quiet);
    return encode(search_from(scenario, starts[i], goal, simulator));
  };
  run_workers(starts.size(), workers, search, [&](std::size_t i, const WorkerResult& result) {
    if (result.output)
      found[i] = decode_estimates_list(*result.output);
    else
      found[i][0].metrics[limit_metric] = {.note = result.failure};
    progress.step(
        fmt::format("{}{}searched for the {}", starts[i].label, starts[i].label.empty() ? "" : ": ", goal.in_words()));
  });
  return found;
}

Results saturate(Scenario scenario, const SearchRequest& request, const Folder& folder, Workforce workforce) {
  const Goal goal = goal_of(scenario, request);
  const auto swept = stop_sweeping(scenario, goal.along->key);
  Study study(std::move(scenario));
  warn_of(study);
  Simulator simulator(study.scenario(), folder, workforce);
  auto found = search_limits(study.scenario(), study.jobs(), goal, &simulator, workforce.workers);

  Results results = std::move(study.results());
  results.system.metrics = {{limit_metric, goal.along->unit, "The " + goal.in_words(), true}};
  results.system.load = goal.along->key;
  results.system.limit = {};
  for (std::size_t i = 0; i < found.size(); ++i) {
    PointResult& point = results.points[i];
    point.simulated = std::move(found[i][0]);
    if (swept && !point.simulated.metrics.empty())
      note_if_outside(point.simulated.metrics.at(limit_metric), *swept, goal);
    for (std::size_t model = 0; model < results.models.size(); ++model)
      if (!found[i][model + 1].metrics.empty())
        point.predictions[results.models[model].name] = as_prediction(std::move(found[i][model + 1]));
  }
  return results;
}

}  // namespace weft
