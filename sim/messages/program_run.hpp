#pragma once

#include "sim/events/disturbances.hpp"
#include "sim/messages/traffic_run.hpp"
#include "workloads/ranks/program.hpp"

namespace weft {

/// A workload that ends, on a fabric under one switching rule.
struct ProgramRun {
  const Program* program;
  Timing timing;
  SwitchingRule rule;
  std::function<LoneTime(const Message&, const Header&)> lone_time;
  bool has_chance;  ///< Whether one run may differ from another.
  std::optional<TrafficRun> background;
  bool lists_channels;
  const Disturbances* events = nullptr;
};

/// Runs it once, or where it has chance until its completion time is known to the precision.
[[nodiscard]] Estimates simulate(const ProgramRun& run, const RunSettings& settings, Engine& engine);

}  // namespace weft
