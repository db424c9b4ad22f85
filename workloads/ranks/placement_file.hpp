#pragma once

#include "core/files.hpp"
#include "core/message.hpp"

namespace weft {

/// The host of each rank, from a list of hosts, an MPI host file, Open MPI's rankfile, or a table of ranks and hosts.
/// `names` are those of the hosts. Refuses a bad row with its line.
[[nodiscard]] std::vector<NodeId> read_placement(const Path& file, const std::vector<std::string>& names,
                                                 const std::string& ignored_columns = "");

}  // namespace weft
