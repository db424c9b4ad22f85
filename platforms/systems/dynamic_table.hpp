#pragma once

#include "core/systems/dynamic_table.hpp"
#include "platforms/fabric.hpp"

namespace weft::dynamic_table {

/// A LAN: each of the `seats` has a link to the switch, where the coordinator runs.
[[nodiscard]] Platform platform(const Parameters& parameters, std::size_t seats);

/// A channel and a node for each seat, and the switch as the last node.
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);

/// By channel: whether any message can cross it.
[[nodiscard]] inline std::vector<bool> used_channels(const Parameters& parameters, const Fabric& fabric) {
  std::vector<bool> used(fabric.channels.size(), parameters.costs == Costs::network);
  return used;
}

}  // namespace weft::dynamic_table
