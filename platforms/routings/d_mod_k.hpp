#pragma once

#include "platforms/topologies/cluster_trees.hpp"

namespace weft {

/// Routes over a multi-cluster's trees. The destination's digits pick the way up.
class DModK final : public FixedRouting {
 public:
  explicit DModK(const ClusterShape& shape) : trees_(shape) {}

  void extend(Route& route, NodeId from, NodeId to) const override;
  [[nodiscard]] std::size_t most_hops() const override {
    return 2 * (trees_.most_local_levels() + trees_.global_tree().levels());
  }

 private:
  ClusterTrees trees_;
};

}  // namespace weft
