#include "sim/systems/multicore_clusters.hpp"

#include "platforms/systems/multicore_clusters.hpp"
#include "sim/message_run.hpp"

namespace weft::multicore_clusters {

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const auto timing = Timing::of(fabric, parameters.message_size, 1, parameters.buffer_packets.value_or(1));
  const auto switching = parameters.buffer_packets ? store_and_forward_limited(timing) : store_and_forward(timing);
  MessageRun run(fabric, timing, *switching, traffic(parameters), parameters.rate, settings);
  engine.run(run);
  return run.estimates("transfer");
}

}  // namespace weft::multicore_clusters
