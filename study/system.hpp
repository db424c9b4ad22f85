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

  Part<Description> description_at{};  ///< Where the metrics and the load depend on a key.
  Part<KeyErrors> errors{};
  Part<IdleKeys> idle_keys{};
  /// Those that `calibrate` sets unless it is told which. If it is empty, they are the latencies.
  Part<std::vector<std::string>> machine_keys{};
  /// Other values that mean the same, and from which the seed follows. So both ways to say it give one result.
  Part<Values> plainer_values{};
  Part<Values> defaults_in_files{};  ///< What a file gives for keys that the user has left out.
  Part<void> check_files{};          ///< Refuses a bad file that a key names.
  Part<std::string> files_read{};    ///< What has been made of such a file, for the user to check.

  // A system either lays out a platform of its own…
  Part<Platform> platform{};
  Part<Fabric, const Platform&> fabric{};
  Part<std::vector<bool>, const Fabric&> used_channels{};  ///< If empty, all are.
  // …or takes the user's as it is, and then says what does not fit it, and what to beware of.
  Part<Fabric, const PlatformContents&> survey{};
  Part<Fabric> named_fabric{};    ///< For a point that has no value for the key `platform`. `platform` exports it.
  Part<bool> has_named_fabric{};  ///< Where only some such points have one.
  Part<Fit, const Fabric&> fit{};
  Part<Values, const Fabric&> implied_values{};  ///< Of keys that were left out, for a user's formulas.
  /// Of keys that take their value from others when they are left out. A search along one starts there.
  Part<Values, const Fabric&> derived_values{};
  Part<std::map<std::string, double>, const Fabric&> exact_metrics{};
  Part<void, const Fabric&> check_routes{};
  Part<std::string, const Fabric&> caution{};
};

struct System : Parts<Values> {
  Declarations parameters;

  [[nodiscard]] const Parameter& parameter(std::string_view key) const {
    return *std::ranges::find(parameters, key, &Parameter::key);
  }
  /// The description's load, or the key that has a value in its place.
  [[nodiscard]] const Parameter& load_among(const Values& values) const {
    const std::string load = description_at ? description_at(values).load : description.load;
    const auto rival = values.find(rival_of(parameters, load));
    return parameter(rival != values.end() && rival->second != Value{} ? rival->first : load);
  }
  [[nodiscard]] Description description_among(const Values& values) const {
    return description_at ? description_at(values) : description;
  }
};

/// Where a search along a load starts. A load with no default is a share.
[[nodiscard]] inline Value usual_load(const Parameter& load) {
  return load.preset.empty() ? 0.1 : load.default_value();
}

[[nodiscard]] const std::vector<System>& all_systems();

/// Refuses an unknown name.
[[nodiscard]] const System& system_named(std::string_view name);

}  // namespace weft
