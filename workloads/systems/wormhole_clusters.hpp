#pragma once

#include "core/systems/wormhole_clusters.hpp"
#include "workloads/traffic.hpp"

namespace weft::wormhole_clusters {

[[nodiscard]] Traffic traffic(const Parameters& parameters);
/// Refuses a bad traffic matrix.
inline void check_files(const Parameters& parameters) { static_cast<void>(traffic(parameters)); }

}  // namespace weft::wormhole_clusters
