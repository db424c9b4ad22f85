#pragma once

#include "core/demand.hpp"
#include "platforms/routings/flows.hpp"
#include "platforms/topologies/servers.hpp"

namespace weft {

/// The flows among servers' GPUs, from those that `count` finds among their NICs. It goes by every pair, and gives
/// nothing if they are too many.
[[nodiscard]] std::optional<Flows> flows_among(const Servers& servers, const Demand& demand,
                                               const std::function<std::optional<Flows>(const Demand&)>& count);

}  // namespace weft
