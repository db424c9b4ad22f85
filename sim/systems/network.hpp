#pragma once

#include "core/outcome.hpp"
#include "core/run_settings.hpp"
#include "core/systems/network.hpp"
#include "platforms/fabric.hpp"
#include "sim/engine.hpp"

namespace weft::network {

[[nodiscard]] Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings,
                                 Engine& engine);

}  // namespace weft::network
