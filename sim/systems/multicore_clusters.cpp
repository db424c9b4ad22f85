#include "sim/systems/multicore_clusters.hpp"

#include "sim/messages/traffic_run.hpp"
#include "workloads/systems/multicore_clusters.hpp"

namespace weft::multicore_clusters {

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const TrafficRun run{.timing = Timing::of(fabric, parameters.message_size, 1, parameters.buffer_packets.value_or(1)),
                       .rule = parameters.buffer_packets ? store_and_forward_limited : store_and_forward,
                       .traffic = traffic(parameters),
                       .rate = parameters.rate,
                       .store = "transfer"};
  return weft::simulate(run, settings, engine);
}

}  // namespace weft::multicore_clusters
