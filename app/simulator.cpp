#include "app/simulator.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/wire.hpp"
#include "app/workers.hpp"
#include "report/table.hpp"

namespace weft {
namespace {

Estimates failure(const Description& system, const std::string& cause) {
  Estimates estimates;
  for (const Metric& metric : system.metrics)
    if (metric.simulated) estimates.metrics[metric.name] = {.status = Status::failed, .note = cause};
  return estimates;
}

std::string outline(const Description& system, const Estimates& estimates) {
  const Metric& headline = *std::ranges::find_if(system.metrics, &Metric::headline);
  return fmt::format("{} {}", headline.name, format_estimate(estimates.metrics.at(headline.name), headline.unit));
}

}  // namespace

std::size_t Simulator::count_missing(const std::vector<Job>& jobs) {
  return static_cast<std::size_t>(
      std::ranges::count_if(jobs, [&](const Job& job) { return !stored(store_.key_of(*job.values, job.settings)); }));
}

std::vector<Estimates> Simulator::run(const std::vector<Job>& jobs) {
  struct Missing {
    std::size_t index;
    const Path* platform;
  };
  std::vector<Missing> missing;
  std::vector<std::string> keys;
  for (const Job& job : jobs) {
    if (interrupted()) break;
    const Path& platform = platforms_.file_for(*job.values);
    if (!stored(keys.emplace_back(store_.key_of(*job.values, job.settings))))
      missing.push_back({keys.size() - 1, &platform});
  }
  if (missing.size() < keys.size())
    log::info(fmt::format("{} of {} points are stored already", keys.size() - missing.size(), jobs.size()));

  // Results are read back at the end: a process that held them all would be ever slower to fork.
  std::map<std::string, std::string> failures;
  Progress progress(missing.size());
  const auto simulate = [&](std::size_t i) {
    const Job& job = jobs[missing[i].index];
    Engine engine(platforms_.private_copy(*job.values).path());
    return encode(system_->simulate(*job.values, scenario_->fabric(*job.values, &engine), job.settings, engine));
  };
  run_workers(missing.size(), workforce_.workers, simulate, [&](std::size_t i, const WorkerResult& result) {
    const Job& job = jobs[missing[i].index];
    const std::string& key = keys[missing[i].index];
    if (result.output)
      store_.keep(key, *result.output);
    else
      failures[key] = result.failure;
    log::debug(fmt::format("{}: seed {}, platform {}", job.label, job.settings.seed, missing[i].platform->string()));
    progress.step(
        fmt::format("{}: {}", job.label,
                    result.output ? outline(system_->description, decode_estimates(*result.output)) : "failed"));
  });

  std::vector<Estimates> estimates(jobs.size());
  for (std::size_t i = 0; i < keys.size(); ++i)
    estimates[i] = failures.contains(keys[i]) ? failure(system_->description, failures[keys[i]])
                                              : store_.find(keys[i]).value_or(Estimates{});
  return estimates;
}

}  // namespace weft
