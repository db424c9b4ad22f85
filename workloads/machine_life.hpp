#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/units.hpp"

namespace weft::dynamic_table {

/// When one machine comes and goes, whatever the others do. A copy goes on from the same place.
struct Life {
  struct Change {
    Seconds time;
    std::uint64_t rank;  ///< Among the changes of one instant.
  };

  /// Nothing if it stays as it is to the end.
  std::function<std::optional<Change>(bool is_up)> next_change;
  bool is_up;
};

}  // namespace weft::dynamic_table
