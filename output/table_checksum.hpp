#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace weft {

/// Tells a table from one that is cut short or of another run. A hash of its bytes would also refuse one that a
/// spreadsheet has merely saved again, with other separators, quotes and digits, or sorted.
struct TableChecksum {
  std::uint64_t rows = 0;
  std::uint64_t labels = 0;  ///< The sum of a hash of each row's words.
  double log_sum = 0;        ///< The sum of the logarithms of the numbers' sizes.
};

struct CheckedColumns {
  std::vector<std::size_t> labels;
  std::vector<std::size_t> numbers;
};

/// Works out a checksum, a row at a time.
class TableSum {
 public:
  explicit TableSum(CheckedColumns columns) : columns_(std::move(columns)) {}

  void add(std::size_t point, std::span<const std::string> row);

  [[nodiscard]] const TableChecksum& checksum() const { return sum_; }

  /// Refuses the file that these rows came from, unless rounding explains how they differ from those written.
  void check(const TableChecksum& written, const Path& file) const;
  /// The same, against rows whose numbers may have been rounded too.
  void check(const TableSum& expected, const Path& file) const;

 private:
  CheckedColumns columns_;
  TableChecksum sum_;
  double rounding_ = 0;  ///< How far rounding can have moved `log_sum`.
};

inline constexpr const char* how_to_mend = "restore it, or run the scenario into this folder again";

}  // namespace weft
