#pragma once

#include "core/systems/wormhole_clusters.hpp"
#include "platforms/fabric.hpp"

namespace weft::wormhole_clusters {

[[nodiscard]] Platform platform(const Parameters& parameters);
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);

}  // namespace weft::wormhole_clusters
