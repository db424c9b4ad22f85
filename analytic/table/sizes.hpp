#pragma once

#include <cmath>

#include "core/units.hpp"

namespace weft::dynamic_table {

[[nodiscard]] inline std::size_t first_size(std::size_t available, Ratio fraction) {
  const double exact = fraction * static_cast<double>(available);
  const double nearest = std::round(exact);
  return static_cast<std::size_t>(std::abs(exact - nearest) <= 1e-14 * exact ? nearest : std::ceil(exact));
}

/// The size that the rule gives the table after a join or a leave has made `available` machines.
[[nodiscard]] inline std::size_t size_after(bool join, std::size_t available, std::size_t active, Ratio fraction) {
  const bool reshuffles = join ? active < first_size(available, fraction * fraction) : active > available;
  return reshuffles ? first_size(available, fraction) : active;
}

}  // namespace weft::dynamic_table
