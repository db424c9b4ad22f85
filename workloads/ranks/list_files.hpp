#pragma once

#include "core/workload_settings.hpp"
#include "workloads/ranks/message_list.hpp"

namespace weft {

/// Reads a table of `time,source,destination,size`, ns-3's list of flows, or htsim's connection matrix. A rank is a
/// number, or one of `names`. Refuses a bad row with its line.
[[nodiscard]] MessageList read_message_list(const WorkloadSettings& settings, const std::vector<std::string>& names);

}  // namespace weft
