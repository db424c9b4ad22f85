#pragma once

#include "core/systems/dynamic_table.hpp"

namespace weft::dynamic_table {

/// Of a table with room for so many entries, which starts empty and serves so many lookups. They may be endless.
[[nodiscard]] Ratio hit_ratio(const Parameters& parameters, double room, double lookups);

}  // namespace weft::dynamic_table
