#pragma once

#include "workloads/ranks/program.hpp"

namespace weft {

/// A job that is ready to run. Its ranks follow those of the job before it.
struct PlacedJob {
  std::string name;
  Seconds start;
  bool is_endless;
  std::shared_ptr<Program> program;
  Rank first_rank = 0;
};

/// Runs the jobs, or with `only` that one alone. It ends with the last job that has an end. The jobs must outlive it.
[[nodiscard]] std::unique_ptr<Application> run_jobs(const std::vector<PlacedJob>& jobs, std::vector<NodeId> hosts,
                                                    std::optional<std::size_t> only);

}  // namespace weft
