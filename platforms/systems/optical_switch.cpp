#include "platforms/systems/optical_switch.hpp"

#include <fmt/format.h>

#include "platforms/platform.hpp"

namespace weft::optical_switch {

Platform platform(const Parameters& parameters) {
  Platform result;
  result.properties = {{"weft.routing", "master-slave"},
                       {"weft.slaves", std::to_string(parameters.slaves)},
                       {"weft.units", std::to_string(parameters.units)}};
  const auto connect = [&](VertexId below, VertexId above, const char* suffix) {
    result.join(below, above,
                result.add_link({result.graph[below].name + suffix, parameters.bandwidth, parameters.fibre_delay}));
  };
  for (std::size_t slave = 0; slave < parameters.slaves; ++slave) result.add_host(fmt::format("s{}", slave));
  const VertexId master = result.add_host("master");
  for (VertexId slave = 0; slave < parameters.slaves; ++slave)
    for (std::size_t unit = 0; unit < parameters.units; ++unit)
      connect(result.add_host(fmt::format("s{}-u{}", slave, unit), parameters.cpus), slave, "-wavelength");
  for (VertexId slave = 0; slave < parameters.slaves; ++slave) connect(slave, master, "-trunk");
  return result;
}

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  Fabric result{.groups = {"wavelength"}};
  for (const Link& link : platform.links)
    result.channels.push_back({.name = link.name, .bandwidth = link.bandwidth, .delay = link.latency});
  for (VertexId host = 0; host <= parameters.slaves; ++host) result.nodes.push_back(platform.graph[host].name);
  return result;
}

}  // namespace weft::optical_switch
