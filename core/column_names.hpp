#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "core/csv.hpp"
#include "core/units.hpp"

namespace weft {

using Names = std::initializer_list<std::string_view>;

/// The names of a table's columns, as words: `Start time (s)`, `start_time` and `startTime` all have `start` and
/// `time`.
class ColumnNames {
 public:
  explicit ColumnNames(Cells row);

  /// Takes the first free column that has one of these names: as its whole name, or else as its first word, or else as
  /// any word. A column that is taken is not found again.
  std::optional<std::size_t> take(Names names);
  /// Takes only a column whose whole name it is.
  std::optional<std::size_t> take_exactly(Names names);

  [[nodiscard]] bool has_word(std::size_t column, Names words) const;
  [[nodiscard]] const std::vector<std::string>& words(std::size_t column) const { return words_[column]; }
  [[nodiscard]] const std::string& name(std::size_t column) const { return names_[column]; }
  /// From `latency (ns)`, `bandwidth [Gb/s]` or `latency_us`. Empty if the name ends in no unit of this kind.
  [[nodiscard]] std::string unit(std::size_t column, Unit kind) const;
  /// Those that have a name and have not been taken.
  [[nodiscard]] const std::vector<std::size_t>& free_columns() const { return free_; }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

  template <class Test>
  std::optional<std::size_t> take_if(const Test& test) {
    const auto found = std::ranges::find_if(free_, test);
    if (found == free_.end()) return {};
    const std::size_t column = *found;
    free_.erase(found);
    return column;
  }

 private:
  Cells names_;
  std::vector<std::vector<std::string>> words_;
  std::vector<std::size_t> free_;
};

}  // namespace weft
