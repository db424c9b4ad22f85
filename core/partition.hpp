#pragma once

#include <algorithm>
#include <vector>

#include "core/message.hpp"

namespace weft {

/// Nodes that are numbered cluster by cluster.
class Partition {
 public:
  explicit Partition(const std::vector<NodeId>& sizes) {
    for (const NodeId size : sizes) starts_.push_back(starts_.back() + size);
    if (std::ranges::min(sizes) == std::ranges::max(sizes)) equal_size_ = sizes.front();
  }
  Partition(std::size_t clusters, std::size_t size) : Partition(std::vector(clusters, static_cast<NodeId>(size))) {}

  [[nodiscard]] NodeId count() const { return static_cast<NodeId>(starts_.size() - 1); }
  [[nodiscard]] NodeId nodes() const { return starts_.back(); }
  [[nodiscard]] NodeId first(NodeId cluster) const { return starts_[cluster]; }
  [[nodiscard]] NodeId size(NodeId cluster) const { return starts_[cluster + 1] - starts_[cluster]; }
  /// Its size over the first cluster's.
  [[nodiscard]] double relative_size(NodeId cluster) const { return static_cast<double>(size(cluster)) / size(0); }

  [[nodiscard]] NodeId cluster_of(NodeId node) const {
    if (equal_size_ > 0) return node / equal_size_;
    return static_cast<NodeId>(std::ranges::upper_bound(starts_, node) - starts_.begin() - 1);
  }
  [[nodiscard]] bool are_together(NodeId a, NodeId b) const { return cluster_of(a) == cluster_of(b); }

 private:
  std::vector<NodeId> starts_{0};
  NodeId equal_size_ = 0;
};

}  // namespace weft
