#pragma once

#include "core/quantity_column.hpp"
#include "platforms/graph_files/graph_file.hpp"

namespace weft {

/// Where a table of links, or an edge of GraphML, has a link's bandwidth and latency.
struct LinkColumns {
  /// Refuses the columns that are then left, unless they are harmless or `ignored`.
  [[nodiscard]] static LinkColumns take(ColumnNames& names, const std::string& ignored);
  /// One after the other, with their units in the cells.
  [[nodiscard]] static LinkColumns from(std::size_t column);

  /// Refuses a number that has no unit, as it could be anything.
  [[nodiscard]] GraphFile::Link link_in(const Cells& row, std::uint32_t a, std::uint32_t b, std::size_t line) const;

  std::optional<QuantityColumn> bandwidth;
  std::optional<QuantityColumn> latency;
  std::pair<std::optional<std::size_t>, std::optional<std::size_t>> ports{};
};

}  // namespace weft
