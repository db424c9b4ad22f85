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

/// A system's parts from all folders, over its own type of parameters or over plain values.
template <class Parameters>
struct Parts {
  /// A part that a system has no need of is left empty.
  template <class Result, class... More>
  using Part = std::function<Result(const Parameters&, More...)>;

  Description description;
  std::vector<Model<Parameters>> models;
  Part<Estimates, const Fabric&, const RunSettings&, Engine&> simulate;

  Part<Objections> objections{};
  Part<IdleKeys> idle_keys{};
  Part<void> check_files{};        ///< Refuses a bad file that a key names.
  Part<std::string> files_read{};  ///< What has been made of such a file, for the user to check.

  // A system either lays out a platform of its own…
  Part<Platform> platform{};
  Part<Fabric, const Platform&> fabric{};
  Part<std::vector<bool>, const Fabric&> used_channels{};  ///< If empty, all are.
  // …or takes the user's as it is, and then says what does not fit it, and what to beware of.
  Part<Fabric, const PlatformContents&> survey{};
  Part<Objections, const Hosts&> misfits{};
  Part<void, const Fabric&> check_routes{};
  Part<std::string, const Fabric&> caution{};
};

struct System : Parts<Values> {
  Declarations parameters;

  [[nodiscard]] const Parameter& parameter(std::string_view key) const { return *find_parameter(parameters, key); }
};

[[nodiscard]] const std::vector<System>& all_systems();

/// Refuses an unknown name.
[[nodiscard]] const System& system_named(std::string_view name);

}  // namespace weft
