#pragma once

#include "study/observer.hpp"
#include "study/platform_files.hpp"
#include "study/store.hpp"

namespace weft {

struct SimulatorOptions {
  std::size_t workers = 1;  ///< How many simulations run at a time.
  bool force = false;       ///< Simulate even what is stored.
};

/// Runs a scenario's simulations, each in a worker process, unless the folder holds its result.
class Simulator {
 public:
  Simulator(const Scenario& scenario, const Folder& folder, SimulatorOptions options)
      : scenario_(&scenario),
        platforms_(scenario, folder),
        store_(scenario, folder),
        records_(folder.records()),
        options_(options) {}

  /// A job whose worker dies has every metric `failed`. One that was stopped by the observer has no metrics.
  /// So many processes share the workers.
  [[nodiscard]] std::vector<Estimates> run(const std::vector<Job>& jobs, Observer& observer, std::size_t sharers = 1);

  /// For when other processes, such as Slurm's tasks, have done the forced simulations.
  void stop_forcing() { options_.force = false; }
  [[nodiscard]] std::size_t count_missing(const std::vector<Job>& jobs) const;
  /// Where the results folder keeps weft's own files.
  [[nodiscard]] const Path& records() const { return records_; }

 private:
  [[nodiscard]] bool is_stored(const Job& job, const std::string& key) const;

  const Scenario* scenario_;
  PlatformFiles platforms_;
  Store store_;
  Path records_;
  SimulatorOptions options_;
};

}  // namespace weft
