#pragma once

#include "analytic/model.hpp"
#include "core/systems/optical_switch.hpp"

namespace weft::optical_switch {

/// Follows a packet through its unit, its slave, the master and the far slaves.
[[nodiscard]] Curve refined(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::optical_switch
