#pragma once

#include "workloads/training/training_step.hpp"

namespace weft {

/// The step must outlive the result. `hosts` are by rank.
[[nodiscard]] std::unique_ptr<Application> run_training(const TrainingStep& step, std::vector<NodeId> hosts);

}  // namespace weft
