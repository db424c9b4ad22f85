#pragma once

#include <span>

#include "core/systems/optical_switch.hpp"
#include "platforms/fabric.hpp"

namespace weft::optical_switch {

[[nodiscard]] Platform platform(const Parameters& parameters);
/// One channel stands for both ways of a link: first every unit's wavelength, then every slave's trunk to the master.
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);
/// By channel: whether any packet can cross it.
[[nodiscard]] std::vector<bool> used_channels(const Parameters& parameters, const Fabric& fabric);

[[nodiscard]] inline std::span<const Channel> unit_links(const Parameters& parameters, const Fabric& fabric) {
  return std::span(fabric.channels).first(parameters.slaves * parameters.units);
}

[[nodiscard]] inline std::span<const Channel> trunks(const Parameters& parameters, const Fabric& fabric) {
  return std::span(fabric.channels).last(parameters.slaves);
}

}  // namespace weft::optical_switch
