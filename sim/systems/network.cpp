#include "sim/systems/network.hpp"

#include "platforms/systems/network.hpp"
#include "sim/message_run.hpp"

namespace weft::network {

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  auto timing = Timing::of(fabric, parameters.flit_size(), parameters.flits(), parameters.buffer_flits);
  timing.defers_flight = parameters.switching == Rule::wormhole;
  const auto switching = parameters.switching == Rule::wormhole ? wormhole(timing) : store_and_forward(timing);
  MessageRun run(fabric, timing, *switching, traffic(parameters, fabric), parameters.rate, settings);
  engine.run(run);
  return run.estimates("");
}

}  // namespace weft::network
