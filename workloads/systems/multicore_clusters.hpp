#pragma once

#include "core/systems/multicore_clusters.hpp"
#include "workloads/traffic.hpp"

namespace weft::multicore_clusters {

/// Between cores.
[[nodiscard]] Traffic traffic(const Parameters& parameters);
/// Refuses a bad traffic matrix.
inline void check_files(const Parameters& parameters) { static_cast<void>(traffic(parameters)); }

}  // namespace weft::multicore_clusters
