#pragma once

#include <memory>

#include "workloads/collectives/plan.hpp"
#include "workloads/ranks/application.hpp"

namespace weft {

/// Of all groups, with a message for each step of each rank.
[[nodiscard]] std::unique_ptr<Application> run_in_steps(const CollectivePlan& plan, const std::vector<NodeId>& hosts);

}  // namespace weft
