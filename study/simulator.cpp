#include "study/simulator.hpp"

#include <algorithm>

#include "study/encoding.hpp"
#include "study/workers.hpp"

namespace weft {
namespace {

Estimates failure(const Description& system, const std::string& cause, Status status) {
  Estimates estimates;
  for (const Metric& metric : system.metrics)
    if (metric.simulated) estimates.metrics[metric.name] = {.status = status, .note = cause};
  return estimates;
}

}  // namespace

bool Simulator::is_stored(const Job& job, const std::string& key) const {
  return !options_.force && store_.find(key) && (!job.lists_messages || exists(store_.message_list(key)));
}

std::size_t Simulator::count_missing(const std::vector<Job>& jobs) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      jobs, [&](const Job& job) { return !is_stored(job, store_.key_of(*job.values, job.settings)); }));
}

std::vector<Estimates> Simulator::run(const std::vector<Job>& jobs, Observer& observer, std::size_t sharers) {
  struct Missing {
    std::size_t index;
    const Path* platform;
  };
  const System& system = *scenario_->system;
  std::vector<Missing> missing;
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < jobs.size() && !observer.wants_to_stop(); ++i) {
    const Path& platform = platforms_.keep_for_run(*jobs[i].values);
    keys.push_back(store_.key_of(*jobs[i].values, jobs[i].settings));
    if (!is_stored(jobs[i], keys.back())) missing.push_back({i, &platform});
  }
  if (missing.size() < keys.size()) observer.found_stored(keys.size() - missing.size(), jobs.size());

  const auto simulate = [&](std::size_t i, const Tell& tell) {
    const Job& job = jobs[missing[i].index];
    RunSettings settings = job.settings;
    settings.watch = {};
    settings.tell = tell;
    if (settings.time_limit) enforce_time_limit(*settings.time_limit);
    Engine engine(platforms_.private_copy(*job.values).path());
    std::string encoded;
    const auto run = [&] {
      encoded = encode(system.simulate(*job.values, *scenario_->fabric(*job.values, &engine), settings, engine));
    };
    if (job.lists_messages)
      Draft(store_.message_list(keys[missing[i].index]), [&](std::ostream& rows) {
        settings.message_rows = &rows;
        run();
      }).commit();
    else
      run();
    return encoded;
  };
  std::map<std::string, Estimates> failures;
  const auto finished = [&](std::size_t i, const WorkerResult& result) {
    const std::string& key = keys[missing[i].index];
    const Job& job = jobs[missing[i].index];
    std::optional<Estimates> found;
    if (result.output) {
      store_.keep(key, *result.output);
      found = decode_estimates(*result.output);
    } else if (result.ran_out_of_time) {
      found = failures[key] = failure(system.description_among(*job.values),
                                      out_of_time_note + std::string(", before it had a value"), Status::imprecise);
    } else {
      failures[key] = failure(system.description_among(*job.values),
                              scenario_->snapshots.with_original_names(result.failure), Status::failed);
    }
    observer.simulated(system.description_among(*job.values), job, *missing[i].platform, found);
  };
  const auto told = [&](std::size_t i, const Interim& interim) {
    const Job& job = jobs[missing[i].index];
    const std::vector<Metric> metrics = system.description_among(*job.values).metrics;
    observer.got_so_far(job, *std::ranges::find_if(metrics, &Metric::headline), interim);
  };
  run_workers({missing.size(), simulate, finished, told}, std::max<std::size_t>(1, options_.workers / sharers),
              observer);

  // Results are read back only now: a process that held them all would be ever slower to fork.
  std::vector<Estimates> estimates(jobs.size());
  for (std::size_t i = 0; i < keys.size(); ++i)
    estimates[i] = failures.contains(keys[i]) ? failures[keys[i]] : store_.find(keys[i]).value_or(Estimates{});
  return estimates;
}

}  // namespace weft
