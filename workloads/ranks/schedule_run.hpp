#pragma once

#include <memory>

#include "workloads/ranks/application.hpp"
#include "workloads/ranks/schedule.hpp"

namespace weft {

/// Every size is multiplied by `size_scale`. The schedule must outlive the result.
[[nodiscard]] std::unique_ptr<Application> running(const Schedule& schedule, std::vector<NodeId> hosts,
                                                   double size_scale, Bytes eager_limit);

}  // namespace weft
