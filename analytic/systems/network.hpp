#pragma once

#include "analytic/model.hpp"
#include "core/systems/network.hpp"

namespace weft::network {

[[nodiscard]] std::vector<Model<Parameters>> models();

/// Refuses the first pair of hosts that carries traffic and has no route.
void check_routes(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::network
