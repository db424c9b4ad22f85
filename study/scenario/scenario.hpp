#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "study/measured/measured_rows.hpp"
#include "study/scenario/design_goal.hpp"
#include "study/snapshots.hpp"
#include "study/system.hpp"
#include "study/user_platform.hpp"

namespace weft {

/// A value, and where the user gave it.
struct Setting {
  Value value;
  std::string place;
};

inline constexpr const char* command_line_place = "--set";

using Settings = std::map<std::string, Setting, std::less<>>;

[[nodiscard]] Values values_of(const Settings& settings);

struct Case {
  std::string name;
  Settings settings;
};

struct Sweep {
  std::string key{};
  std::string place{};
  std::vector<Value> values{};
  bool logarithmic = false;
  bool automatic = false;  ///< Its values are then shares of the limit, which has yet to be found.
};

inline constexpr std::size_t most_points = 100'000;
inline constexpr const char* common_random_numbers_key = "run.common_random_numbers";

/// A scenario file with the command line's settings applied. Each value has been checked on its own.
struct Scenario {
  Path file{};
  std::string title{};
  const System* system = nullptr;
  std::shared_ptr<const System> system_with_jobs{};  ///< It has their keys too, and `system` then points to it.
  Settings parameters{};
  std::vector<Case> cases{};
  std::vector<Sweep> sweeps{};
  Settings controls{};  ///< The keys under `run` and `validate`.
  std::vector<std::string> required_models{};
  std::optional<Path>
      platform{};  ///< An edited copy of the system's own. For a system that surveys, it is a parameter.
  std::map<Path, std::shared_ptr<const UserPlatform>> loaded_platforms{};  ///< Once a `Study` has read them.
  std::vector<Model<Values>> models{};                                     ///< The system's, and then the user's.
  std::map<std::string, std::vector<std::pair<std::string, std::string>>> formulas{};  ///< The user's, as typed.
  std::optional<DesignGoal> goal{};
  PlotSettings plots{};
  Explanations explanations{};
  std::vector<Setting> measured_files{};  ///< Each may have a `*`.
  MeasuredRows measured{};
  /// The sweeps are then the columns of the measured rows, and move together.
  bool sweeps_are_rows = false;
  bool has_pinned_case = false;
  std::vector<Setting> keys_to_calibrate{};
  std::optional<Setting> calibrated_on{};  ///< The formula that the rows meet from which its keys were set.
  Snapshots snapshots{};                   ///< Read in place of the files that the scenario names.

  /// The named fabric that was made last, and its fingerprint. Workers inherit it.
  mutable std::pair<std::string, std::shared_ptr<const Fabric>> last_named{};

  /// Whether predictions need an engine, to read the link times of the file under `platform:`.
  [[nodiscard]] bool edits_links() const { return platform.has_value(); }
  /// The user's platform file for a point, if it has one.
  [[nodiscard]] std::optional<Path> platform_of(const Values& values) const;
  [[nodiscard]] const UserPlatform& loaded_platform(const Values& values = {}) const {
    return *loaded_platforms.at(platform_of(values).value());
  }
  [[nodiscard]] bool is_named(const Values& values) const {
    return system->named_fabric && !platform_of(values) &&
           (!system->has_named_fabric || system->has_named_fabric(values));
  }
  /// `file` is the platform that an engine has loaded, if any.
  [[nodiscard]] std::shared_ptr<const Fabric> fabric(const Values& values, const LoadedPlatform* file) const;
  /// Whether the key has a value in `parameters`, a case or the sweep.
  [[nodiscard]] bool gives(std::string_view key) const;
  /// The names of the cases, and the swept values that are not numbers.
  [[nodiscard]] std::vector<std::string> swept_names() const;
  /// Takes a key out of `parameters`, the cases and the sweep.
  void forget(const std::string& key);
  void forget_measurements();
  [[nodiscard]] RunSettings run_settings() const { return filled_in<RunSettings>(values_of(controls)); }
  [[nodiscard]] bool has_common_random_numbers() const;
  [[nodiscard]] Validation validation() const;
  [[nodiscard]] std::vector<Axis> axes() const;
  [[nodiscard]] std::vector<ModelSummary> model_summaries() const;
  /// The files that parameters name at any point. An unused one may be absent, and is then left out.
  [[nodiscard]] std::set<Path> parameter_files() const;

  /// With every default written out. It is a scenario file itself, as JSON is YAML.
  [[nodiscard]] std::string resolved_json() const;
};

/// The keys under `run` and `validate`.
[[nodiscard]] const Declarations& control_declarations();

}  // namespace weft
