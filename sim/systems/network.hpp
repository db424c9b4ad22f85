#pragma once

#include "core/outcome.hpp"
#include "core/run_settings.hpp"
#include "core/systems/network.hpp"
#include "platforms/fabric.hpp"
#include "sim/messages/traffic_run.hpp"

namespace weft::network {

/// For an equipped fabric, which must outlive the timing. The usual message has `message_size`.
[[nodiscard]] std::pair<Timing, SwitchingRule> switching_of(const Parameters& parameters, const Fabric& fabric,
                                                            ClockRange range = {});

[[nodiscard]] Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings,
                                 Engine& engine);

}  // namespace weft::network
