#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace weft {

/// The length of a grid in each dimension. The first coordinate changes fastest as its cells are numbered.
using GridSize = std::vector<std::uint32_t>;

/// Reads `8x8`, `4 × 4 × 4` or `16`, and leaves out lengths of 1. Empty for any other text.
[[nodiscard]] GridSize parse_grid_size(std::string_view text);

[[nodiscard]] double cells_of(const GridSize& size);

}  // namespace weft
