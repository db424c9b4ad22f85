#include "platforms/systems/queue.hpp"

#include "platforms/platform.hpp"

namespace weft::queue {

Platform platform(const Parameters& parameters) {
  Platform result;
  result.properties["weft.routing"] = "direct";
  const VertexId source = result.add_host("source");
  const VertexId sink = result.add_host("sink");
  result.join(source, sink,
              result.add_link({"server", boundless_bandwidth, parameters.service_time, SharingPolicy::shared,
                               LinkUse::latency_only}));
  return result;
}

Fabric fabric(const Parameters& /*parameters*/, const Platform& platform) {
  const Link& server = platform.links.front();
  return {.channels = {{.name = server.name, .bandwidth = server.bandwidth, .overhead = server.latency}}};
}

}  // namespace weft::queue
