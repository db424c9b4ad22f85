#pragma once

#include "core/systems/network.hpp"
#include "platforms/fabric.hpp"
#include "platforms/link.hpp"

namespace weft::network {

/// The routes between the hosts that take part.
[[nodiscard]] Fabric survey(const Parameters& parameters, const PlatformContents& platform);

}  // namespace weft::network
