#pragma once

#include <array>

#include "core/message.hpp"

namespace weft {

/// What a report needs of a fabric to draw it. A large fabric has an edge for each class of channel, and a vertex for
/// all the hosts or switches at which such a class starts or ends.
struct FabricGraph {
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t row;  ///< Among a point's utilisations in the table `fabric`.
  };

  std::uint32_t vertices = 0;
  std::vector<Edge> edges{};
  std::vector<std::uint32_t> hosts{};
  HostLayout layout{};
  std::vector<double> counts{};                    ///< By vertex of a large fabric: what it stands for.
  std::vector<std::array<double, 2>> positions{};  ///< By vertex, if they are settled already.
};

}  // namespace weft
