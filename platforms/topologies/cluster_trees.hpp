#pragma once

#include "core/clusters.hpp"
#include "platforms/topologies/tree.hpp"

namespace weft {

/// The numbering of a multi-cluster's channels. Each cluster has an inner tree for messages that stay and an outer tree
/// for those that leave or enter. A gateway above each outer tree is a leaf of the global tree. A lone cluster has its
/// inner tree only.
class ClusterTrees {
 public:
  explicit ClusterTrees(const ClusterShape& shape)
      : local_(shape.arity(), shape.levels, shape.nodes_per_cluster()),
        global_(shape.arity(), shape.global_levels(), shape.clusters) {}

  [[nodiscard]] NodeId clusters() const { return global_.leaves(); }
  [[nodiscard]] const Tree& local_tree() const { return local_; }
  [[nodiscard]] const Tree& global_tree() const { return global_; }

  // The first channel of each tree.
  [[nodiscard]] ChannelId inner(NodeId cluster) const { return cluster * local_.channels(); }
  [[nodiscard]] ChannelId outer(NodeId cluster) const { return inner(clusters() + cluster); }
  [[nodiscard]] ChannelId global() const { return outer(clusters()); }

 private:
  Tree local_;
  Tree global_;
};

}  // namespace weft
