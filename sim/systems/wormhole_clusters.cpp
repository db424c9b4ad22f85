#include "sim/systems/wormhole_clusters.hpp"

#include "platforms/systems/wormhole_clusters.hpp"
#include "sim/message_run.hpp"

namespace weft::wormhole_clusters {

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const auto timing = Timing::of(fabric, parameters.flit_size, parameters.message_flits, parameters.buffer_flits);
  const auto switching = parameters.detail == Granularity::flit ? flit_by_flit(timing) : wormhole(timing);
  MessageRun run(fabric, timing, *switching, traffic(parameters), parameters.rate, settings);
  engine.run(run);
  return run.estimates("concentrator");
}

}  // namespace weft::wormhole_clusters
