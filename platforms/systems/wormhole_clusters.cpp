#include "platforms/systems/wormhole_clusters.hpp"

#include "platforms/platform.hpp"
#include "platforms/routings/d_mod_k.hpp"
#include "platforms/topologies/multi_cluster.hpp"

namespace weft::wormhole_clusters {
namespace {

MultiCluster topology(const Parameters& parameters) {
  return {parameters.shape, {"ICN1", "ECN1", "ICN2"}, parameters.inner, parameters.outer};
}

}  // namespace

Platform platform(const Parameters& parameters) { return topology(parameters).platform(); }

Fabric fabric(const Parameters& parameters, const Platform& platform) {
  Fabric result = topology(parameters).wire(platform);
  result.routing = std::make_shared<DModK>(parameters.shape);
  return result;
}

}  // namespace weft::wormhole_clusters
