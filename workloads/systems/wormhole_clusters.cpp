#include "workloads/systems/wormhole_clusters.hpp"

namespace weft::wormhole_clusters {

Traffic traffic(const Parameters& parameters) {
  return Traffic::uniform(parameters.cluster_speeds(), Partition(parameters.shape.nodes_by_cluster()))
      .shaped_by(parameters.traffic);
}

}  // namespace weft::wormhole_clusters
