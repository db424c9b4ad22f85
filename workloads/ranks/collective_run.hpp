#pragma once

#include <memory>

#include "workloads/ranks/application.hpp"
#include "workloads/ranks/collective.hpp"

namespace weft {

/// As many groups as `hosts` has room for, each of consecutive ranks. Its memory grows with the ranks alone.
[[nodiscard]] std::unique_ptr<Application> running(const Collective& collective, std::vector<NodeId> hosts);

}  // namespace weft
