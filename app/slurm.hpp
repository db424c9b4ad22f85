#pragma once

#include <string>
#include <vector>

#include "validate/folder.hpp"

namespace weft {

/// Every `count`-th point, from the `number`-th on.
struct Shard {
  std::size_t number;  ///< From 1.
  std::size_t count;
};

/// Reads `I/N`.
[[nodiscard]] Shard parse_shard(const std::string& text);

struct SlurmRequest {
  std::size_t shards = 16;
  std::vector<std::string> options{};  ///< For sbatch, as the user gave them.
};

/// Runs weft with these arguments once per shard, as a job array, and waits for it. An interrupt cancels it.
/// Refuses if sbatch is missing or does not take the job. False if the user's options, such as `--test-only`, have
/// sbatch give an answer and submit nothing.
[[nodiscard]] bool run_job_array(std::vector<std::string> arguments, std::size_t points, const SlurmRequest& request,
                                 const Folder& folder);

}  // namespace weft
