#include "sim/messages/traffic_run.hpp"

#include "sim/messages/latency_meter.hpp"
#include "sim/messages/message_rows.hpp"
#include "workloads/sources.hpp"

namespace weft {
namespace {

/// On a large fabric, millions of small messages pass while one of the largest is sent.
RunSettings with_budget_for(const OfferedLoad& offered, RunSettings settings) {
  constexpr double most_samples = 5e8;
  constexpr double shortest_runs = 5;
  const double needed = shortest_runs * many_times * offered.filling.length * offered.births;
  if (settings.may_raise_max_samples)
    settings.max_samples = std::max(settings.max_samples, static_cast<std::uint64_t>(std::min(needed, most_samples)));
  return settings;
}

}  // namespace

Estimates simulate(const TrafficRun& run, const RunSettings& settings, Engine& engine) {
  const Timing& timing = run.timing;
  Scheduler scheduler(timing, run.rule);
  Sources workload(run.traffic, run.rate, timing.mean_size, settings.seed, timing.scale.cycle());
  Census census = take_census(*timing.fabric, timing, scheduler.switching(), run.traffic, run.rate, settings);
  const RunSettings budgeted = run.traffic.sizes ? with_budget_for(census.offered, settings) : settings;
  LatencyMeter meter(timing, scheduler.switching(), run.traffic, std::move(census), budgeted);
  if (run.traffic.sizes && !settings.stability_only) meter.measure_slowdown({timing, run.rule}, *run.traffic.sizes);
  if (settings.message_rows == nullptr) {
    scheduler.run_ahead(workload, meter, engine);
    return meter.estimates(run.store, run.lists_channels);
  }
  MessageRows rows(*settings.message_rows, timing, run.rule, scheduler.switching());
  TrafficLister lister(meter, rows, timing.scale);
  scheduler.run_ahead(workload, lister, engine);
  Estimates result = meter.estimates(run.store, run.lists_channels);
  rows.finish();
  return result;
}

}  // namespace weft
