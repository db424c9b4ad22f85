#pragma once

#include "core/parameter.hpp"

namespace weft {

inline constexpr const char* jobs_key = "jobs";

/// One of the workloads under `jobs`.
struct JobSettings {
  std::string name;
  Seconds start;
  double order;
  Values values;  ///< Of a point at which it is the one workload.

  [[nodiscard]] std::string key(std::string_view own) const;
};

/// The keys `jobs.NAME.…` of the job that is listed in this place, from those of a system that has `workload`.
[[nodiscard]] Declarations job_declarations(const Declarations& system, const std::string& name, std::size_t place);

/// Those that have a workload at this point, in their order.
[[nodiscard]] std::vector<JobSettings> jobs_among(const Values& values);

/// Of a key of `network`.
[[nodiscard]] bool is_key_of_workload(const Parameter& parameter);

}  // namespace weft
