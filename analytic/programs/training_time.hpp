#pragma once

#include "analytic/programs/alpha_beta.hpp"
#include "analytic/programs/message_costs.hpp"
#include "workloads/training/training_step.hpp"

// `hosts` are by rank.

namespace weft::network {

/// Narayanan et al.'s closed form, with α-β costs.
[[nodiscard]] StepAccount textbook_step(const TrainingStep& step, const std::vector<NodeId>& hosts,
                                        const TwoLevels& levels);

/// The longest chain through one replica's schedule, where each exchange meets all those of its kind. `draw` settles
/// the routing's choices by chance.
[[nodiscard]] StepAccount step_along_paths(const TrainingStep& step, const std::vector<NodeId>& hosts,
                                           MessageCosts& costs, std::uint64_t draw);

}  // namespace weft::network
