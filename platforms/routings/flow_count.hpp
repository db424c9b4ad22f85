#pragma once

#include "platforms/routings/named_routings.hpp"

namespace weft {

/// What `Routing::count_flows` gives.
[[nodiscard]] std::optional<Flows> flows_of(const NamedRouting& routing, const Demand& demand, Effort effort);

}  // namespace weft
