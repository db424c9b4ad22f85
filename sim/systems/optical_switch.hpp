#pragma once

#include "core/outcome.hpp"
#include "core/run_settings.hpp"
#include "core/systems/optical_switch.hpp"
#include "platforms/fabric.hpp"
#include "sim/engine.hpp"

namespace weft::optical_switch {

[[nodiscard]] Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings,
                                 Engine& engine);

}  // namespace weft::optical_switch
