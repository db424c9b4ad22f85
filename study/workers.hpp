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
};

/// Runs jobs 0 to `count` − 1, each in a process of its own and `at_once` at a time. `finished` is called here as
/// each ends. If the observer wants to stop, the workers are killed, and it returns with jobs left undone.
void run_workers(std::size_t count, std::size_t at_once, const std::function<std::string(std::size_t)>& job,
                 const std::function<void(std::size_t, const WorkerResult&)>& finished, Observer& observer);

/// Runs one job that loads a user's file, and refuses that file with the cause if the job fails.
std::string run_isolated(const std::string& file, const std::function<std::string()>& job);

/// The cores that this process may use.
[[nodiscard]] std::size_t available_cores();

}  // namespace weft
