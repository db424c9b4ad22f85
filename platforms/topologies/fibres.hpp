#pragma once

#include "platforms/topologies/fibre_map.hpp"
#include "platforms/topology.hpp"

namespace weft {

/// Hosts that are switches too, joined by fibres as on a map: a ring, a grid, or a user's graph.
class FibreNetwork : public Topology {
 public:
  FibreNetwork(FibreMap map, BytesPerSecond bandwidth) : map_(std::move(map)), bandwidth_(bandwidth) {}

  [[nodiscard]] Platform platform() const override;

 private:
  void classify(Fabric& fabric) const override { fabric.groups = {"fibre"}; }

  FibreMap map_;
  BytesPerSecond bandwidth_;
};

inline constexpr Seconds light_per_metre = 5e-9;

}  // namespace weft
