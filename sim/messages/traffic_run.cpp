#include "sim/messages/traffic_run.hpp"

#include "sim/messages/latency_meter.hpp"
#include "workloads/sources.hpp"

namespace weft {

Estimates simulate(const TrafficRun& run, const RunSettings& settings, Engine& engine) {
  const Timing& timing = run.timing;
  const auto switching = run.rule(timing);
  Sources workload(run.traffic, run.rate, timing.mean_size, settings.seed, timing.scale.cycle());
  LatencyMeter meter(timing, *switching, run.traffic,
                     take_census(*timing.fabric, timing, *switching, run.traffic, run.rate, settings), settings);
  if (run.traffic.sizes && !settings.stability_only) meter.measure_slowdown(run.rule(timing), *run.traffic.sizes);
  MessageDriver driver(workload, *switching, timing, meter);
  engine.run(driver);
  return meter.estimates(run.store, run.lists_channels);
}

}  // namespace weft
