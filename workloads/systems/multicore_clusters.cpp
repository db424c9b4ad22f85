#include "workloads/systems/multicore_clusters.hpp"

namespace weft::multicore_clusters {

Traffic traffic(const Parameters& parameters) {
  Traffic result = Traffic::uniform(std::vector<double>(parameters.shape.clusters, 1),
                                    parameters.shape.nodes_per_cluster() * parameters.cores_per_node());
  result.inside_share = parameters.locality.value_or(result.inside_share);
  return result.shaped_by(parameters.traffic, parameters.cores_per_node());
}

}  // namespace weft::multicore_clusters
