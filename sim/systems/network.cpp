#include "sim/systems/network.hpp"

#include "sim/messages/traffic_run.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  // In the order of the choices of the key `switching`.
  constexpr std::array rules{store_and_forward, wormhole};
  TrafficRun run{.timing = Timing::of(fabric, parameters.flit_size(), parameters.flits(), parameters.buffer_flits),
                 .rule = rules.at(static_cast<std::size_t>(parameters.switching)),
                 .traffic = traffic(parameters, fabric.hosts()),
                 .rate = parameters.rate};
  run.timing.defers_flight = parameters.switching == Rule::wormhole;
  return weft::simulate(run, settings, engine);
}

}  // namespace weft::network
