#pragma once

#include "core/systems/network.hpp"
#include "platforms/link.hpp"
#include "platforms/traffic.hpp"

namespace weft::network {

/// Refuses too few hosts or too many, and a missing route.
[[nodiscard]] Fabric survey(const Parameters& parameters, const Directory& platform);
/// Why the traffic does not fit these hosts.
[[nodiscard]] Objections misfits(const Parameters& parameters, const Fabric& fabric);
[[nodiscard]] Traffic traffic(const Parameters& parameters, const Fabric& fabric);

}  // namespace weft::network
