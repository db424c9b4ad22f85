#pragma once

#include "core/job_settings.hpp"
#include "study/scenario/error_list.hpp"
#include "study/scenario/scenario.hpp"
#include "study/scenario/yaml.hpp"

namespace weft {

/// Adds the keys of each job that the file names to the scenario's system, so that they are read, swept and set like
/// any others.
void declare_jobs(const Node& root, Scenario& scenario, ErrorList& errors);

/// After all keys have been read. Sets `workload: jobs` where jobs are given.
void take_jobs_as_workload(Scenario& scenario, ErrorList& errors);

}  // namespace weft
