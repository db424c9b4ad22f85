#include "platforms/systems/wormhole_clusters.hpp"

#include "platforms/multi_cluster.hpp"
#include "platforms/platform.hpp"

namespace weft::wormhole_clusters {
namespace {
MultiCluster::Names names() { return {"ICN1", "ECN1", "ICN2"}; }
}  // namespace

Platform platform(const Parameters& parameters) {
  Platform result;
  for (std::size_t node = 0; node < parameters.shape.nodes(); ++node)
    result.add_host(node_name(parameters.shape, node));
  MultiCluster(parameters.shape).lay_out(result, names(), parameters.inner, parameters.outer);
  return result;
}

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  const auto trees = std::make_shared<MultiCluster>(parameters.shape);
  Fabric result = trees->channels_of(platform, names());
  result.routing = trees;
  return result;
}

Traffic traffic(const Parameters& parameters) {
  return Traffic::uniform(parameters.cluster_speeds(), parameters.shape.nodes_per_cluster())
      .shaped_by(parameters.traffic);
}

}  // namespace weft::wormhole_clusters
