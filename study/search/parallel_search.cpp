#include "study/search/parallel_search.hpp"

#include <algorithm>
#include <cstdint>

#include "sim/engine.hpp"
#include "study/encoding.hpp"
#include "study/predictions.hpp"
#include "study/workers.hpp"

namespace weft {
namespace {

/// A probe for a target or a peak takes at most this many samples, divided by the square of the precision.
constexpr double probe_effort = 400;
constexpr Ratio model_precision = 1e-8;
constexpr Ratio model_peak_precision = 0.003;

Estimates simulate_probe(const Description& system, Simulator& simulator, const Values& values, RunSettings settings,
                         Probe probe, bool seeks_peak) {
  Observer silent;
  const auto run = [&] { return simulator.run({{&values, settings, ""}}, silent).front(); };
  const std::uint64_t all = settings.samples.value_or(settings.max_samples);
  const auto usual = static_cast<std::uint64_t>(
      std::min(probe_effort / (settings.precision * settings.precision), static_cast<double>(all)));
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

/// The simulation's limit, and then each model's.
std::vector<Estimates> search_from(const Scenario& scenario, const Job& start, const Goal& goal, Simulator* simulator) {
  const System& system = *scenario.system;
  const auto admits = [&](const Values& values) { return system.objections(values).empty(); };
  const bool seeks_peak = goal.is_peak();
  std::vector<Estimates> found(1);
  if (simulator != nullptr) {
    // One seed for all probes, so that neighbours differ by their values more than by chance.
    RunSettings whole = start.settings;
    whole.seed = seed_of(scenario, *start.values);
    const Evaluator simulated = [&](const Values& values, Probe probe) {
      return simulate_probe(*goal.system, *simulator, values, whole, probe, seeks_peak);
    };
    found[0] = find_limit(goal, *start.values, simulated, whole.precision, admits);
  }

  // The models come last, because a process that has an engine cannot fork a worker that needs its own.
  const auto engine =
      scenario.edits_links() ? std::make_unique<Engine>(scenario.loaded_platform().loadable()) : nullptr;
  Predictor predictor(scenario, engine.get());
  for (std::size_t model = 0; model < scenario.models.size(); ++model) {
    const Evaluator predicted = [&](const Values& values, Probe wanted) {
      return as_estimates(predictor.predict(model, {values, nullptr, wanted.stability_only}));
    };
    found.push_back(
        find_limit(goal, *start.values, predicted, seeks_peak ? model_peak_precision : model_precision, admits));
  }
  return found;
}

}  // namespace

std::vector<Limits> search_limits(const Scenario& scenario, const std::vector<Job>& starts, const Goal& goal,
                                  Simulator* simulator, std::size_t workers, Observer& observer) {
  std::vector<Limits> found(starts.size(), Limits{{}, std::vector<Estimates>(scenario.models.size())});
  const auto search = [&](std::size_t i) { return encode(search_from(scenario, starts[i], goal, simulator)); };
  const auto finished = [&](std::size_t i, const WorkerResult& result) {
    if (result.output) {
      const std::vector<Estimates> by_source = decode_estimates_list(*result.output);
      found[i] = {by_source.front(), {by_source.begin() + 1, by_source.end()}};
    } else {
      found[i].simulated.metrics[limit_metric] = {.note = scenario.snapshots.with_original_names(result.failure)};
    }
    observer.searched(starts[i], goal.in_words());
  };
  run_workers(starts.size(), workers, search, finished, observer);
  return found;
}

}  // namespace weft
