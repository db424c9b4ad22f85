#pragma once

#include <span>

#include "core/fabric_graph.hpp"
#include "core/outcome.hpp"
#include "platforms/fabric.hpp"

namespace weft {

/// More could not be told apart on a page.
inline constexpr std::size_t most_hosts_drawn = 256;

/// The table `fabric`, from the utilisation of each channel. A large platform file has no classes, and gets no rows.
[[nodiscard]] std::vector<Detail> fabric_rows(const Fabric& fabric, std::span<const Ratio> utilisations);

/// The graph on which those rows are drawn.
[[nodiscard]] FabricGraph graph_of(const Fabric& fabric);

}  // namespace weft
