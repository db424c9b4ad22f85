#pragma once

#include <string>
#include <vector>

#include "output/folder.hpp"
#include "study/observer.hpp"

namespace weft {

struct SlurmRequest {
  std::size_t shards = 16;
  std::vector<std::string> options{};  ///< For sbatch, as the user gave them.
};

/// Runs weft with these arguments once per shard, as a job array, and waits for it. Cancels it if a signal ends the
/// wait. Refuses if sbatch is missing or does not take the job. If the user's options, such as `--test-only`, make
/// sbatch submit nothing, returns what it printed.
[[nodiscard]] std::optional<std::string> run_job_array(std::vector<std::string> arguments, std::size_t points,
                                                       const SlurmRequest& request, const Folder& folder,
                                                       Observer& observer);

}  // namespace weft
