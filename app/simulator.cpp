#include "app/simulator.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/log.hpp"
#include "app/progress.hpp"
#include "app/wire.hpp"
#include "app/workers.hpp"
#include "validate/table.hpp"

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

std::vector<Estimates> Simulator::run(const std::vector<Job>& jobs) {
  std::vector<Path> files;
  files.reserve(jobs.size());
  for (const Job& job : jobs) files.push_back(platforms_.file_for(job.values));

  std::vector<Estimates> estimates(jobs.size());
  Progress progress(jobs.size());
  const auto simulate = [&](std::size_t i) {
    Engine engine(files[i]);
    const Fabric fabric = fabric_of(*system_, jobs[i].values, &engine);
    return encode(system_->simulate(jobs[i].values, fabric, jobs[i].settings, engine));
  };
  run_workers(jobs.size(), workers_, simulate, [&](std::size_t i, const WorkerResult& result) {
    estimates[i] = result.output ? decode_estimates(*result.output) : failure(system_->description, result.failure);
    log::debug(fmt::format("{}: seed {}, platform {}", jobs[i].label, jobs[i].settings.seed, files[i].string()));
    progress.step(fmt::format("{}: {}", jobs[i].label, outline(system_->description, estimates[i])));
  });
  return estimates;
}

}  // namespace weft
