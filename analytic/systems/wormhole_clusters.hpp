#pragma once

#include "analytic/model.hpp"
#include "core/systems/wormhole_clusters.hpp"

namespace weft::wormhole_clusters {

[[nodiscard]] std::vector<Model<Parameters>> models();

}  // namespace weft::wormhole_clusters
