#pragma once

#include "app/platform_files.hpp"
#include "app/store.hpp"

namespace weft {

/// One simulation: a value that gives a value.
struct Job {
  const Values* values;
  RunSettings settings;  ///< With the point's own seed.
  std::string label;
};

/// How the command line wants simulations run.
struct Workforce {
  std::size_t workers = 1;
  bool force = false;  ///< Simulate even what is stored.
};

/// Runs a scenario's simulations, each in a worker process, unless the folder holds its result.
class Simulator {
 public:
  Simulator(const Scenario& scenario, const Folder& folder, Workforce workforce)
      : scenario_(&scenario),
        system_(scenario.system),
        platforms_(scenario, folder),
        store_(scenario, folder),
        workforce_(workforce) {}

  /// A job whose worker dies has every metric `failed`. One that an interrupt left undone has no metrics.
  [[nodiscard]] std::vector<Estimates> run(const std::vector<Job>& jobs);

  /// Others have done what `force` asked for.
  void trust_store() { workforce_.force = false; }
  [[nodiscard]] std::size_t count_missing(const std::vector<Job>& jobs);

 private:
  std::optional<Estimates> stored(const std::string& key) const {
    return workforce_.force ? std::nullopt : store_.find(key);
  }

  const Scenario* scenario_;
  const System* system_;
  PlatformFiles platforms_;
  Store store_;
  Workforce workforce_;
};

}  // namespace weft
