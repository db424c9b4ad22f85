#pragma once

#include "core/critical_path.hpp"
#include "workloads/collectives/plan.hpp"

namespace weft::network {

/// α and β on two levels: inside a server, and through one NIC to another.
struct TwoLevels {
  LinkSpeed inside;
  LinkSpeed between;
};

/// Of a collective whose messages meet no others, apart from its start.
[[nodiscard]] CriticalPath textbook_cost(const CollectivePlan& plan, const TwoLevels& levels);

/// No algorithm takes less on links of these bandwidths.
[[nodiscard]] Seconds least_time(const CollectivePlan& plan, BytesPerSecond inside, BytesPerSecond nic);

}  // namespace weft::network
