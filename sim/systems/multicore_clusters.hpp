#pragma once

#include "core/outcome.hpp"
#include "core/run_settings.hpp"
#include "core/systems/multicore_clusters.hpp"
#include "platforms/fabric.hpp"
#include "sim/engine.hpp"

namespace weft::multicore_clusters {

[[nodiscard]] Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings,
                                 Engine& engine);

}  // namespace weft::multicore_clusters
