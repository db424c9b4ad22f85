#pragma once

#include "core/workload_settings.hpp"
#include "workloads/ranks/message_list.hpp"

namespace weft {

/// The key of `workload: messages`.
struct ListKeys {
  std::optional<Seconds> time_unit;

  static ListKeys declare(ParameterReader& read) {
    return {.time_unit = read.optional_quantity({.key = "time_unit",
                                                 .unit = Unit::seconds,
                                                 .range = positive,
                                                 .absent = "auto",
                                                 .role = Role::checked,
                                                 .help = "What a time of 1 stands for in the list of messages"})};
  }
};

using ListSettings = Joined<WorkloadSettings, ListKeys>;

/// Reads a table of `time,source,destination,size`, ns-3's list of flows, or htsim's connection matrix. A rank is a
/// number, or one of `names`. Refuses a bad row with its line.
[[nodiscard]] MessageList read_message_list(const ListSettings& settings, const std::vector<std::string>& names);

}  // namespace weft
