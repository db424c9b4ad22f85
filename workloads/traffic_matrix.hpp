#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace weft {

/// One sender's messages to one destination.
struct Stream {
  std::uint32_t from;
  std::uint32_t to;
  double weight;
};

/// Reads a CSV of `source,destination,weight`, and leaves out weights of zero. A node is given by its number, or by
/// one of `names` if there are any. Refuses a file in which no node sends to another.
[[nodiscard]] std::vector<Stream> read_traffic_matrix(const Path& file, std::size_t nodes,
                                                      const std::vector<std::string>& names = {});

}  // namespace weft
