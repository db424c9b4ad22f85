#pragma once

#include "analytic/messages/turns.hpp"
#include "analytic/model.hpp"
#include "core/systems/wormhole_clusters.hpp"

namespace weft::wormhole_clusters {

[[nodiscard]] std::vector<Model<Parameters>> models();

[[nodiscard]] Turns turns_of(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::wormhole_clusters
