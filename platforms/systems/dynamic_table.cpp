#include "platforms/systems/dynamic_table.hpp"

#include "core/errors.hpp"
#include "platforms/churn.hpp"
#include "platforms/platform.hpp"

namespace weft::dynamic_table {

Platform platform(const Parameters& parameters) {
  const std::size_t seats =
      parameters.churn == ChurnKind::trace ? Churn::replayed(parameters).seats() : parameters.machines;
  Platform result;
  result.properties = {{"weft.routing", "star"}, {"weft.machines", std::to_string(seats)}};
  for (std::size_t seat = 0; seat < seats; ++seat) result.add_host(fmt::format("m{}", seat));
  const VertexId hub = result.add_host("switch");
  for (VertexId seat = 0; seat < seats; ++seat)
    result.join(seat, hub, result.add_link({fmt::format("m{}-link", seat), parameters.bandwidth, parameters.latency}));
  return result;
}

Fabric fabric(const Parameters& /*parameters*/, const Platform& platform) {
  Fabric result{.groups = {"link"}};
  for (const Link& link : platform.links)
    result.channels.push_back({.name = link.name, .bandwidth = link.bandwidth, .delay = link.latency});
  for (VertexId host = 0; host <= platform.links.size(); ++host) result.nodes.push_back(platform.graph[host].name);
  return result;
}

void check_files(const Parameters& parameters) {
  if (parameters.churn != ChurnKind::trace) return;
  if (const double lookups = parameters.lookups * Churn::replayed(parameters).span(); lookups > most_lookups)
    refuse("{}: lookups: gives {:.2g} over this trace, and the limit is {:g}", parameters.trace, lookups, most_lookups);
}

}  // namespace weft::dynamic_table
