#pragma once

#include "core/systems/wormhole_clusters.hpp"
#include "platforms/traffic.hpp"

namespace weft::wormhole_clusters {

[[nodiscard]] Platform platform(const Parameters& parameters);
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);
[[nodiscard]] Traffic traffic(const Parameters& parameters);
inline void check_files(const Parameters& parameters) { static_cast<void>(traffic(parameters)); }

}  // namespace weft::wormhole_clusters
