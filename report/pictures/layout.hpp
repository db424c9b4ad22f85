#pragma once

#include "core/fabric_graph.hpp"
#include "report/pictures/picture.hpp"

namespace weft {

/// Where to draw each vertex of a small fabric: on a grid, in levels, or else round a circle.
[[nodiscard]] std::vector<Picture::Position> lay_out(const FabricGraph& graph);

}  // namespace weft
