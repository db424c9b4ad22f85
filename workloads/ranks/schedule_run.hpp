#pragma once

#include <memory>

#include "core/workload_settings.hpp"
#include "workloads/ranks/application.hpp"
#include "workloads/ranks/schedule.hpp"

namespace weft {

/// The schedule must outlive the result.
[[nodiscard]] std::unique_ptr<Application> running(const Schedule& schedule, std::vector<NodeId> hosts,
                                                   const WorkloadSettings& settings);

}  // namespace weft
