#pragma once

#include "core/systems/network.hpp"
#include "platforms/fabric.hpp"
#include "platforms/link.hpp"

namespace weft::network {

/// For `weft platform`.
[[nodiscard]] Platform platform(const Parameters& parameters);
/// The named topology under its routing. Refuses a bad file.
[[nodiscard]] Fabric named_fabric(const Parameters& parameters);

/// The fabric as the switching rule needs it. A platform file has neither routers nor classes of virtual channel.
[[nodiscard]] Fabric equipped(const Parameters& parameters, const Fabric& fabric);
/// Of each channel of an equipped fabric.
[[nodiscard]] std::uint32_t virtual_channels(const Parameters& parameters, const Fabric& fabric);
/// Why the switching rule cannot run on this fabric.
[[nodiscard]] Objections switching_misfits(const Parameters& parameters, const Fabric& fabric);
/// `hosts`, and of a named topology `switches`, `cables` and `diameter`.
[[nodiscard]] std::map<std::string, double> exact_metrics(const Fabric& fabric);

/// The routes between the hosts that take part.
[[nodiscard]] Fabric survey(const Parameters& parameters, const PlatformContents& platform);

}  // namespace weft::network
