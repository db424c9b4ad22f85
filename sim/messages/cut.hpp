#pragma once

#include <vector>

#include "platforms/fabric.hpp"

namespace weft {

/// The least flow that a demand puts on a set of channels in all, whatever the routing: each message crosses as few of
/// them as any path does. `is_in_cut` is by channel. It takes the hosts times the channels.
[[nodiscard]] double least_flow_over(const std::vector<bool>& is_in_cut, const Fabric& fabric, const Demand& demand);

}  // namespace weft
