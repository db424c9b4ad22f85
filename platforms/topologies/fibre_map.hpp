#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/units.hpp"

namespace weft {

/// Where the fibres of a connected network run. No two join the same nodes.
struct FibreMap {
  struct Fibre {
    std::size_t a;
    std::size_t b;
    Metres length;
  };

  std::size_t nodes = 0;
  std::vector<Fibre> fibres{};

  [[nodiscard]] static FibreMap ring(std::size_t nodes, Metres circumference);
  /// The nodes are numbered along a round trip, so that neighbours in number are neighbours on the grid.
  [[nodiscard]] static FibreMap grid(std::size_t nodes, Metres spacing);
};

/// Nodes are numbered in the file's order. A fibre's length is its attribute, or else the great circle between its
/// ends, or else `unknown_length`. Refuses a fibre that has none of these, and a network in several parts.
[[nodiscard]] FibreMap read_graphml(const Path& file, std::optional<Metres> unknown_length, std::size_t most_nodes);

}  // namespace weft
