#pragma once

#include <map>

#include "core/clusters.hpp"
#include "core/partition.hpp"
#include "platforms/topologies/tree.hpp"

namespace weft {

/// The numbering of a multi-cluster's channels. Each cluster has an inner tree for messages that stay and an outer tree
/// for those that leave or enter. A gateway above each outer tree is a leaf of the global tree. A lone cluster has its
/// inner tree only.
class ClusterTrees {
 public:
  explicit ClusterTrees(const ClusterShape& shape)
      : nodes_(shape.nodes_by_cluster()), global_(shape.arity(), shape.global_levels(), shape.clusters) {
    std::map<NodeId, std::size_t> by_size;
    for (NodeId cluster = 0; cluster < clusters(); ++cluster) {
      const NodeId size = nodes_.size(cluster);
      const auto [entry, is_new] = by_size.try_emplace(size, trees_.size());
      if (is_new) trees_.emplace_back(shape.arity(), shape.levels_for(size), size);
      tree_numbers_.push_back(entry->second);
      firsts_.push_back(firsts_.back() + local_tree(cluster).channels());
    }
  }

  [[nodiscard]] NodeId clusters() const { return global_.leaves(); }
  [[nodiscard]] const Partition& nodes() const { return nodes_; }
  [[nodiscard]] const Tree& local_tree(NodeId cluster) const { return trees_[tree_numbers_[cluster]]; }
  [[nodiscard]] const Tree& global_tree() const { return global_; }
  [[nodiscard]] std::size_t most_local_levels() const { return std::ranges::max(trees_, {}, &Tree::levels).levels(); }

  // The first channel of each tree.
  [[nodiscard]] ChannelId inner(NodeId cluster) const { return firsts_[cluster]; }
  [[nodiscard]] ChannelId outer(NodeId cluster) const { return firsts_.back() + firsts_[cluster]; }
  [[nodiscard]] ChannelId global() const { return outer(clusters()); }

 private:
  Partition nodes_;
  Tree global_;
  std::vector<Tree> trees_;  ///< One of each size.
  std::vector<std::size_t> tree_numbers_;
  std::vector<ChannelId> firsts_{0};
};

}  // namespace weft
