#pragma once

#include <functional>
#include <vector>

#include "analytic/model.hpp"
#include "core/description.hpp"
#include "core/run_settings.hpp"
#include "platforms/link.hpp"
#include "sim/engine.hpp"
#include "validate/results.hpp"

namespace weft {

/// A system's parts from all folders, over plain values in place of its own parameter type.
struct System {
  Description description;
  Declarations parameters;
  std::vector<Model<Values>> models;

  std::function<Objections(const Values&)> objections;
  // A system either lays out a platform of its own…
  std::function<Platform(const Values&)> platform{};
  std::function<Fabric(const Values&, const Platform&)> fabric{};
  // …or takes the user's as it is, and then says what does not fit it, and what to beware of.
  std::function<Fabric(const Values&, const Directory&)> survey{};
  std::function<Objections(const Values&, const Fabric&)> misfits{};
  std::function<std::string(const Values&, const Fabric&)> caution{};
  std::function<void(const Values&)> check_files{};
  std::function<Estimates(const Values&, const Fabric&, const RunSettings&, Engine&)> simulate{};

  [[nodiscard]] const Parameter& parameter(std::string_view key) const { return *find_parameter(parameters, key); }
};

[[nodiscard]] const std::vector<System>& all_systems();

/// Refuses an unknown name.
[[nodiscard]] const System& system_named(std::string_view name);

}  // namespace weft
