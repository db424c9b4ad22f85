#pragma once

#include "core/systems/shared_memory.hpp"
#include "platforms/topologies/fibres.hpp"

namespace weft::shared_memory {

[[nodiscard]] Platform platform(const Parameters& parameters);
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);
// For a point with keys under `fabric`.
[[nodiscard]] Fabric named_fabric(const Parameters& parameters);
[[nodiscard]] Fit fit(const Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Values derived_values(const Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Values defaults_in_files(const Parameters& parameters);

/// Refuses a bad topology.
[[nodiscard]] std::size_t node_count(const Parameters& parameters);
/// By channel: whether any message can cross it.
[[nodiscard]] std::vector<bool> used_channels(const Parameters& parameters, const Fabric& fabric);

/// How messages go from node to node: by shortest paths on the mesh, and one way round the logical ring on the rings.
/// On a `fabric` they are its routes, with no queues.
class LightPaths {
 public:
  struct Path {
    Seconds time = 0;                     ///< Of a control message.
    BytesPerSecond bandwidth = infinity;  ///< Of the slowest fibre.
  };

  LightPaths(const Parameters& parameters, const Fabric& fabric);

  [[nodiscard]] NodeId nodes() const { return nodes_; }
  [[nodiscard]] const Path& operator()(NodeId from, NodeId to) const { return paths_[from * nodes_ + to]; }
  [[nodiscard]] Route route(NodeId from, NodeId to) const;

  /// The bandwidth at which a message between two random nodes takes its mean time to send.
  [[nodiscard]] BytesPerSecond mean_bandwidth() const;

  // On the rings alone.
  [[nodiscard]] Seconds lap() const { return lap_; }
  /// Of the slowest fibre on a lap.
  [[nodiscard]] BytesPerSecond lap_bandwidth() const { return lap_bandwidth_; }
  [[nodiscard]] NodeId before(NodeId node) const;

 private:
  const Fabric* fabric_;
  NodeId nodes_;
  std::vector<Path> paths_;
  std::vector<NodeId> next_;  ///< By node, on the ring.
  Seconds lap_ = 0;
  BytesPerSecond lap_bandwidth_ = infinity;
};

}  // namespace weft::shared_memory
