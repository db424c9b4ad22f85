#pragma once

#include "analytic/programs/message_costs.hpp"
#include "workloads/collectives/plan.hpp"

namespace weft::network {

/// Of all groups together, step by step, on these hosts. `draw` settles the routing's choices by chance.
[[nodiscard]] CriticalPath collective_time(const CollectivePlan& plan, const std::vector<NodeId>& hosts,
                                           MessageCosts& costs, std::uint64_t draw);

}  // namespace weft::network
