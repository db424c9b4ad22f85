#pragma once

#include "core/systems/network.hpp"
#include "workloads/traffic.hpp"

namespace weft::network {

[[nodiscard]] Traffic traffic(const Parameters& parameters, const Hosts& hosts);
/// Why the traffic does not fit these hosts. Refuses a bad traffic matrix.
[[nodiscard]] Objections misfits(const Parameters& parameters, const Hosts& hosts);

}  // namespace weft::network
