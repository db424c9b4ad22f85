#pragma once

#include <string>

#include "platforms/topologies/cluster_trees.hpp"
#include "platforms/topology.hpp"

namespace weft {

/// Clusters of m-port n-trees under one global tree, with the channels numbered as in `ClusterTrees`.
class MultiCluster : public Topology {
 public:
  /// What a paper calls the three networks.
  struct Names {
    std::string inner;
    std::string outer;
    std::string global;
  };

  MultiCluster(const ClusterShape& shape, Names names, const NetworkSpeeds& inner, const NetworkSpeeds& outer);

  [[nodiscard]] Platform platform() const override;

 protected:
  /// The trees over nodes with this many cores each. With none, the nodes are switches.
  [[nodiscard]] Platform trees_over_nodes(std::size_t cores) const;
  /// Classifies the trees' channels, which come first, and returns their number.
  ChannelId classify_trees(Fabric& fabric) const;
  /// "c3-n17"
  [[nodiscard]] std::string node_name(std::size_t node) const;

 private:
  void classify(Fabric& fabric) const override { classify_trees(fabric); }

  ClusterShape shape_;
  ClusterTrees trees_;
  Names names_;
  NetworkSpeeds inner_;
  NetworkSpeeds outer_;
};

}  // namespace weft
