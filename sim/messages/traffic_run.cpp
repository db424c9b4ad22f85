#include "sim/messages/traffic_run.hpp"

#include "sim/messages/latency_meter.hpp"
#include "sim/messages/message_rows.hpp"
#include "workloads/sources.hpp"

namespace weft {

Estimates simulate(const TrafficRun& run, const RunSettings& settings, Engine& engine) {
  const Timing& timing = run.timing;
  Scheduler scheduler(timing, run.rule);
  Sources workload(run.traffic, run.rate, timing.mean_size, settings.seed, timing.scale.cycle());
  LatencyMeter meter(timing, scheduler.switching(), run.traffic,
                     take_census(*timing.fabric, timing, scheduler.switching(), run.traffic, run.rate, settings),
                     settings);
  if (run.traffic.sizes && !settings.stability_only) meter.measure_slowdown({timing, run.rule}, *run.traffic.sizes);
  std::optional<TrafficLister> lister;
  if (settings.message_rows != nullptr)
    lister.emplace(meter, MessageRows(*settings.message_rows, timing, run.rule), timing.scale);
  scheduler.run_ahead(workload, lister ? static_cast<MessageObserver&>(*lister) : meter, engine);
  return meter.estimates(run.store, run.lists_channels);
}

}  // namespace weft
