#include "study/search/parallel_search.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>

#include "platforms/topologies/disconnected.hpp"
#include "sim/engine.hpp"
#include "study/encoding.hpp"
#include "study/predictions.hpp"
#include "study/search/start.hpp"
#include "study/workers.hpp"

namespace weft {
namespace {

/// A probe for a target or a peak takes at most this many samples, divided by the square of the precision.
constexpr double probe_effort = 400;
constexpr Ratio model_precision = 1e-8;
constexpr Ratio model_peak_precision = 0.003;

/// A probe has the time that its search has left.
RunSettings for_probe(RunSettings settings) {
  if (settings.time_limit) settings.time_limit = std::max(1e-3, settings.time_left());
  return settings;
}

std::vector<Estimates> measure_growth(Simulator& simulator, const std::vector<Values>& points, RunSettings settings,
                                      Ratio resolution, std::size_t searches) {
  settings.stability_only = settings.measures_growth = true;
  if (std::isinf(resolution))
    settings.samples = 0;
  else
    settings.precision = resolution;
  std::vector<Job> jobs;
  for (const Values& values : points) jobs.push_back({&values, for_probe(settings), ""});
  Observer silent;
  return simulator.run(jobs, silent, searches);
}

Estimates simulate_probe(const Description& system, Simulator& simulator, const Values& values, RunSettings settings,
                         Probe probe, bool seeks_peak) {
  Observer silent;
  const auto run = [&] { return simulator.run({{&values, for_probe(settings), ""}}, silent).front(); };
  const std::uint64_t all = settings.samples.value_or(settings.max_samples);
  const auto usual = static_cast<std::uint64_t>(
      std::min(probe_effort / (settings.precision * settings.precision), static_cast<double>(all)));
  settings.may_raise_max_samples = false;
  settings.precision = probe.precision;
  settings.stability_only = probe.stability_only;
  settings.max_samples = probe.stability_only ? all : usual;
  settings.samples = seeks_peak ? std::optional(usual / 10 + 2) : std::nullopt;
  Estimates found = run();
  if (seeks_peak || settings.max_samples == all || !is_too_short(system, found)) return found;
  // This fabric needs a longer run than usual to settle.
  settings.max_samples = all;
  return run();
}

/// Whether the value of the searched key can leave a point unfit for its fabric.
bool needs_fit(const Scenario& scenario, const Goal& goal) {
  return scenario.system->fit && (goal.along->role == Role::shape || goal.along->role == Role::checked);
}

bool can_be_tried(const Scenario& scenario, const Goal& goal, const Values& values) {
  if (!scenario.system->errors(values).empty()) return false;
  try {
    return !needs_fit(scenario, goal) || scenario.system->fit(values, *scenario.fabric(values, nullptr)).errors.empty();
  } catch (const Disconnected&) {
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// Answers for `evaluate` where the fabric has fallen apart.
Evaluator unless_apart(const Scenario& scenario, const Goal& goal, Evaluator evaluate) {
  if (!needs_fit(scenario, goal)) return evaluate;
  return [&scenario, &goal, evaluate = std::move(evaluate)](const Values& values, Probe probe) {
    try {
      static_cast<void>(scenario.fabric(values, nullptr));
    } catch (const Disconnected&) {
      return fallen_apart(*goal.system);
    }
    return evaluate(values, probe);
  };
}

/// The simulation's limit, and then each model's. `keep` is given the former as far as it is known. So many searches
/// share the workers.
std::vector<Estimates> search_from(const Scenario& scenario, const Job& job, const Goal& goal, Simulator* simulator,
                                   std::size_t searches, const std::function<void(const Estimates&)>& keep,
                                   const Tell& tell) {
  Values start = *job.values;
  start[goal.along->key] = start_along(*goal.along, scenario, start);
  const auto admits = [&](const Values& values) { return can_be_tried(scenario, goal, values); };
  const bool seeks_peak = goal.is_peak();
  std::vector<Estimates> found(1);
  if (simulator != nullptr) {
    // One seed for all probes, so that neighbours differ by their values more than by chance.
    RunSettings whole = job.settings;
    whole.seed = seed_of(scenario, *job.values);
    whole.watch = {};
    whole.tell = tell;
    const Evaluator simulated = unless_apart(scenario, goal, [&](const Values& values, Probe probe) {
      return simulate_probe(*goal.system, *simulator, values, whole, probe, seeks_peak);
    });
    const auto growth = [&](const std::vector<Values>& points, Ratio resolution) {
      return measure_growth(*simulator, points, whole, resolution, searches);
    };
    found[0] = find_limit(goal, start, simulated, whole.precision, {admits, keep, growth, &whole});
    keep(found[0]);
  }

  // The models come last, because a process that has an engine cannot fork a worker that needs its own.
  const auto engine =
      scenario.edits_links() ? std::make_unique<Engine>(scenario.loaded_platform().loadable()) : nullptr;
  Predictor predictor(scenario, engine.get());
  for (std::size_t model = 0; model < scenario.models.size(); ++model) {
    const Evaluator predicted = unless_apart(scenario, goal, [&](const Values& values, Probe wanted) {
      return as_estimates(predictor.predict(model, {values, nullptr, wanted.stability_only}));
    });
    found.push_back(find_limit(goal, start, predicted, seeks_peak ? model_peak_precision : model_precision, {admits}));
  }
  return found;
}

}  // namespace

std::vector<Limits> search_limits(const Scenario& scenario, const std::vector<Job>& starts, const Goal& goal,
                                  Simulator* simulator, std::size_t workers, Observer& observer) {
  std::vector<Limits> found(starts.size(), Limits{{}, std::vector<Estimates>(scenario.models.size())});
  // An interruption kills the workers, so each keeps what it knows in a file.
  const auto progress = simulator != nullptr ? std::make_unique<ScratchFolder>(simulator->records()) : nullptr;
  const auto file_of = [&](std::size_t i) { return *progress / std::to_string(i); };
  const auto search = [&](std::size_t i, const Tell& tell) {
    const auto keep = [&](const Estimates& so_far) { write_file(file_of(i), encode(so_far)); };
    return encode(search_from(scenario, starts[i], goal, simulator, std::min(workers, starts.size()), keep, tell));
  };
  const auto finished = [&](std::size_t i, const WorkerResult& result) {
    if (result.output) {
      const std::vector<Estimates> by_source = decode_estimates_list(*result.output);
      found[i] = {by_source.front(), {by_source.begin() + 1, by_source.end()}};
    } else {
      found[i].simulated.metrics[limit_metric] = {.note = scenario.snapshots.with_original_names(result.failure)};
    }
    observer.searched(starts[i], goal.in_words());
  };
  const auto told = [&](std::size_t i, const Interim& interim) {
    observer.got_so_far(starts[i], {limit_metric, goal.along->unit}, interim);
  };
  run_workers({starts.size(), search, finished, told}, workers, observer);
  for (std::size_t i = 0; progress && i < found.size(); ++i)
    if (found[i].simulated.metrics.empty() && exists(file_of(i)))
      found[i].simulated = decode_estimates(read_file(file_of(i)));
  return found;
}

}  // namespace weft
