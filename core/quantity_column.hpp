#pragma once

#include "core/column_names.hpp"

namespace weft {

/// The words by which a column of some quantity is known.
struct QuantityWords {
  const char* name;  ///< For messages.
  Unit kind;
  Names words;
  Names unless;  ///< With one of these, a column is of something else, whatever its unit.
};

/// A column of quantities, and what its table says of their unit.
struct QuantityColumn {
  /// Takes a column by its name, or else by its unit: `throughput (Gb/s)` is a bandwidth.
  [[nodiscard]] static std::optional<QuantityColumn> take(ColumnNames& names, const QuantityWords& quantity);

  /// In base units. A cell's own unit goes before its column's. Refuses a number whose unit is in doubt.
  [[nodiscard]] double value_of(const std::string& cell) const;

  /// Notes a doubt if the column has no unit, and a title or a comment says "in microseconds" or the like.
  void heed(std::string_view text);

  std::size_t index;
  const char* name;
  Unit kind;
  std::string unit{};   ///< Empty if the table gives none.
  std::string doubt{};  ///< Why a number without a unit cannot be read, if it cannot.
};

/// Whether the text is a unit of time, size or bandwidth, and nothing else.
[[nodiscard]] bool is_unit(std::string_view text);

}  // namespace weft
