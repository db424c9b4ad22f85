#include "platforms/topologies/fibre_map.hpp"

#include <utility>

namespace weft {

FibreMap FibreMap::ring(std::size_t nodes, Metres circumference) {
  FibreMap map{nodes};
  // Two nodes use the two ways of one fibre.
  for (std::size_t node = 0; node < (nodes == 2 ? 1 : nodes); ++node)
    map.fibres.push_back({node, (node + 1) % nodes, circumference / static_cast<double>(nodes)});
  return map;
}

FibreMap FibreMap::grid(std::size_t nodes, Metres spacing) {
  std::size_t rows = 1;
  for (std::size_t factor = 2; factor * factor <= nodes; ++factor)
    if (nodes % factor == 0) rows = factor;
  std::size_t columns = nodes / rows;
  if (rows % 2 == 1) std::swap(rows, columns);
  // The trip snakes along the rows and comes back up the first column.
  const auto number = [&](std::size_t row, std::size_t column) {
    if (column == 0) return (nodes - row) % nodes;
    // With an odd number of rows, it zigzags through the last two.
    if (const std::size_t back = columns - 1 - column; rows % 2 == 1 && row + 2 >= rows)
      return (rows - 2) * (columns - 1) + 2 * back + 1 + (row + 2 - rows + back) % 2;
    return row * (columns - 1) + (row % 2 == 0 ? column : columns - column);
  };
  FibreMap map{nodes};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      if (column + 1 < columns) map.fibres.push_back({number(row, column), number(row, column + 1), spacing});
      if (row + 1 < rows) map.fibres.push_back({number(row, column), number(row + 1, column), spacing});
    }
  }
  return map;
}

}  // namespace weft
