#include "sim/systems/wormhole_clusters.hpp"

#include "sim/messages/traffic_run.hpp"
#include "workloads/systems/wormhole_clusters.hpp"

namespace weft::wormhole_clusters {

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const TrafficRun run{
      .timing = Timing::of(fabric, parameters.flit_size, parameters.message_flits, parameters.buffer_flits),
      .rule = parameters.detail == Granularity::flit ? flit_by_flit : wormhole,
      .traffic = traffic(parameters),
      .rate = parameters.rate,
      .store = "concentrator"};
  return weft::simulate(run, settings, engine);
}

}  // namespace weft::wormhole_clusters
