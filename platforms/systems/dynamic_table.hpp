#pragma once

#include "core/systems/dynamic_table.hpp"
#include "platforms/fabric.hpp"

namespace weft::dynamic_table {

/// A LAN: each machine has a link to the switch, where the coordinator runs.
[[nodiscard]] Platform platform(const Parameters& parameters);

/// A channel and a node for each seat, and the switch as the last node.
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);

void check_files(const Parameters& parameters);

}  // namespace weft::dynamic_table
