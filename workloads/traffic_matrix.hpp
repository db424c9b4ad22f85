#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/demand.hpp"
#include "core/traffic_settings.hpp"

namespace weft {

/// Reads a list of `source,destination,weight`, or a square table with a row for each source, and leaves out weights of
/// zero. A node is given by its number, or by one of `names` if there are any. Refuses a file in which no node sends to
/// another, and one that is as likely a list as a square unless `traffic.format` says which.
[[nodiscard]] std::vector<Stream> read_traffic_matrix(const TrafficSettings& settings, std::size_t nodes,
                                                      const std::vector<std::string>& names);

}  // namespace weft
