#pragma once

#include "app/platform_files.hpp"

namespace weft {

/// One simulation: a value that gives a value.
struct Job {
  Values values;
  RunSettings settings;  ///< With the point's own seed.
  std::string label;
};

/// Runs a scenario's simulations, each in a worker process.
class Simulator {
 public:
  Simulator(const Scenario& scenario, const Folder& folder, std::size_t workers)
      : system_(scenario.system), platforms_(scenario, folder), workers_(workers) {}

  /// A job whose worker dies has every metric `failed`. One that an interrupt left undone has no metrics.
  [[nodiscard]] std::vector<Estimates> run(const std::vector<Job>& jobs);

 private:
  const System* system_;
  PlatformFiles platforms_;
  std::size_t workers_;
};

}  // namespace weft
