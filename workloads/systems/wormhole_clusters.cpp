#include "workloads/systems/wormhole_clusters.hpp"

namespace weft::wormhole_clusters {

Traffic traffic(const Parameters& parameters) {
  return Traffic::uniform(parameters.cluster_speeds(), parameters.shape.nodes_per_cluster())
      .shaped_by(parameters.traffic);
}

}  // namespace weft::wormhole_clusters
