#pragma once

#include "analytic/programs/message_costs.hpp"
#include "workloads/ranks/collective.hpp"

namespace weft::network {

/// Of all groups together, on these hosts. `draw` settles the routing's choices by chance.
[[nodiscard]] CriticalPath collective_time(const Collective& collective, const std::vector<NodeId>& hosts,
                                           MessageCosts& costs, std::uint64_t draw);

}  // namespace weft::network
