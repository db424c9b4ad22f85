#include "workloads/systems/multicore_clusters.hpp"

namespace weft::multicore_clusters {

Traffic traffic(const Parameters& parameters) {
  std::vector<NodeId> cores = parameters.shape.nodes_by_cluster();
  for (NodeId& count : cores) count *= static_cast<NodeId>(parameters.cores_per_node());
  Traffic result = Traffic::uniform(std::vector<double>(cores.size(), 1), Partition(cores));
  if (parameters.locality) std::ranges::fill(result.inside_shares, *parameters.locality);
  return result.shaped_by(parameters.traffic, parameters.cores_per_node());
}

}  // namespace weft::multicore_clusters
