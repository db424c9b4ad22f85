#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "study/snapshots.hpp"
#include "study/system.hpp"
#include "study/user_platform.hpp"

namespace weft {

/// A value, and where the user gave it.
struct Setting {
  Value value;
  std::string place;
};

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

/// A scenario file with the command line's settings applied. Each value has been checked on its own.
struct Scenario {
  Path file{};
  std::string title{};
  const System* system = nullptr;
  Settings parameters{};
  std::vector<Case> cases{};
  std::vector<Sweep> sweeps{};
  Settings controls{};  ///< The keys under `run` and `validate`.
  std::vector<std::string> required_models{};
  std::optional<Path> platform{};
  std::shared_ptr<const UserPlatform> loaded_platform{};  ///< That file, once a `Study` has read it.
  std::vector<Model<Values>> models{};                    ///< The system's, and then the user's.
  std::map<std::string, std::vector<std::pair<std::string, std::string>>> formulas{};  ///< The user's, as typed.
  Snapshots snapshots{};  ///< Read in place of the files that the scenario names.

  /// Whether predictions need an engine, to read the link times of the file under `platform:`.
  [[nodiscard]] bool edits_links() const { return platform && !system->survey; }
  /// `file` is the platform that an engine has loaded, if any.
  [[nodiscard]] Fabric fabric(const Values& values, const LoadedPlatform* file) const {
    return system->survey ? loaded_platform->surveyed(values) : laid_out_fabric(*system, values, file);
  }

  [[nodiscard]] RunSettings run_settings() const { return filled_in<RunSettings>(values_of(controls)); }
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
