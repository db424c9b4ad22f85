#pragma once

#include <functional>
#include <optional>
#include <string>

#include "study/observer.hpp"

namespace weft {

/// What a worker process returned, or why it did not.
struct WorkerResult {
  std::optional<std::string> output;
  std::string failure;
  bool ran_out_of_time = false;
};

using Tell = std::function<void(const Interim&)>;

/// Jobs that are numbered from 0.
struct Batch {
  std::size_t count;
  /// Runs in the worker, which may `Tell` what it knows so far.
  std::function<std::string(std::size_t, const Tell&)> job;
  // These run in the caller's process.
  std::function<void(std::size_t, const WorkerResult&)> finished;
  std::function<void(std::size_t, const Interim&)> told{};
};

/// Runs each job in a process of its own, `at_once` at a time. If the observer wants to stop, the workers are killed,
/// and it returns with jobs left undone.
void run_workers(const Batch& batch, std::size_t at_once, Observer& observer);

/// Has this worker killed if it outlasts its time limit by much, as one does that has no result before its end.
void enforce_time_limit(Seconds limit);

/// Runs one job that loads a user's file, and refuses that file with the cause if the job fails.
std::string run_isolated(const std::string& file, const std::function<std::string()>& job);

/// The cores that this process may use.
[[nodiscard]] std::size_t available_cores();

}  // namespace weft
