#pragma once

#include "analytic/programs/message_costs.hpp"
#include "workloads/collectives/pipeline.hpp"

namespace weft::network {

/// `hosts` are by rank. `draw` settles the routing's choices by chance.
[[nodiscard]] CriticalPath pipeline_time(const Pipeline& pipeline, const std::vector<NodeId>& hosts,
                                         MessageCosts& costs, std::uint64_t draw);

/// By stream, if each is one message and all start together.
[[nodiscard]] std::vector<CriticalPath> stream_times(const Pipeline& pipeline, const std::vector<NodeId>& hosts,
                                                     MessageCosts& costs, std::uint64_t draw);

}  // namespace weft::network
