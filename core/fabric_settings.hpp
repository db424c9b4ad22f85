#pragma once

#include "core/systems/network.hpp"

namespace weft {

/// `network`'s keys for the topology, the routing and the switching, under `fabric` in another system.
struct FabricSettings {
  static constexpr const char* kind_key = "fabric.topology.kind";

  std::optional<network::Parameters> network;  ///< Nothing without a topology.
  std::string stray_key;                       ///< One that is given without a topology.

  static FabricSettings declare(ParameterReader& read);

  // Each takes what is said of `network`'s keys, and says it of these.
  [[nodiscard]] static KeyErrors as_own(KeyErrors errors);
  [[nodiscard]] static Values as_own(const Values& values);
  void add_idle_keys(IdleKeys& idle) const;
};

}  // namespace weft
