#pragma once

#include <string>
#include <vector>

#include "core/clusters.hpp"
#include "platforms/tree.hpp"

namespace weft {

/// Each cluster has an inner tree for messages that stay and an outer tree for those that leave or enter.
/// A gateway above each outer tree is a leaf of the global tree. A lone cluster has its inner tree only.
class MultiCluster : public Routing {
 public:
  /// What a paper calls the three networks.
  struct Names {
    std::string inner;
    std::string outer;
    std::string global;
  };

  explicit MultiCluster(const ClusterShape& shape);

  void extend(Route& route, NodeId from, NodeId to) const override;
  [[nodiscard]] std::size_t most_hops() const override { return 2 * (local_.levels() + global_.levels()); }

  [[nodiscard]] NodeId clusters() const { return global_.leaves(); }
  [[nodiscard]] const Tree& local_tree() const { return local_; }
  [[nodiscard]] const Tree& global_tree() const { return global_; }

  // The first channel of each tree.
  [[nodiscard]] ChannelId inner(NodeId cluster) const { return cluster * local_.channels(); }
  [[nodiscard]] ChannelId outer(NodeId cluster) const { return inner(clusters() + cluster); }
  [[nodiscard]] ChannelId global() const { return outer(clusters()); }

  /// Adds the trees to a platform that has no links yet, and whose first vertices are the nodes.
  void lay_out(Platform& platform, const Names& names, const NetworkSpeeds& inner, const NetworkSpeeds& outer) const;

  /// The trees' channels, with the times of that platform's links.
  [[nodiscard]] Fabric channels_of(const Platform& platform, const Names& names) const;

 private:
  ClusterShape shape_;
  Tree local_;
  Tree global_;
};

/// "c3-n17"
[[nodiscard]] std::string node_name(const ClusterShape& shape, std::size_t node);

}  // namespace weft
