#pragma once

#include <optional>

#include "core/demand.hpp"
#include "platforms/routings/flows.hpp"

namespace weft {

/// How many steps, each from one channel into the next, a count of flows may take.
struct Effort {
  double without_symmetry;  ///< Past this, it leans on the fabric's symmetry if there is one.
  double most;
  bool may_be_rough;
};

/// Without following each pair's route. A routing that looks at the load counts what it does in an empty fabric.
/// Nothing if it takes too many steps, or if the routing is not over a named topology.
[[nodiscard]] std::optional<Flows> count_flows(const Routing& routing, const Demand& demand, Effort effort);

}  // namespace weft
