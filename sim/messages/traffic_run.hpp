#pragma once

#include "core/outcome.hpp"
#include "core/run_settings.hpp"
#include "sim/engine.hpp"
#include "sim/messages/empty_fabric.hpp"
#include "workloads/traffic.hpp"

namespace weft {

/// A traffic pattern at one rate, on a fabric under one switching rule.
struct TrafficRun {
  Timing timing;
  SwitchingRule rule;
  Traffic traffic;
  PerSecond rate;
  StoreName store{};
  bool lists_channels = false;
};

[[nodiscard]] Estimates simulate(const TrafficRun& run, const RunSettings& settings, Engine& engine);

}  // namespace weft
