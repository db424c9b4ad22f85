#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <utility>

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
  /// any word. It has none of the words `unless`. A column that is taken is not found again.
  std::optional<std::size_t> take(Names names, Names unless = {});
  /// Takes only a column whose whole name it is.
  std::optional<std::size_t> take_exactly(Names names);
  /// The source and the destination of a link or a message.
  std::optional<std::pair<std::size_t, std::size_t>> take_ends();
  /// Takes those that a user has listed under a key, with commas between them.
  void take_ignored(std::string_view list);

  /// Refuses a free column, unless it only labels its rows or ends in one of the `harmless` words. The message names
  /// `ignore_key`.
  void refuse_unused(Names harmless, std::string_view ignore_key) const;

  [[nodiscard]] bool has_word(std::size_t column, Names words) const;
  /// Whether the column is an id, a name, a note or the like.
  [[nodiscard]] bool is_label(std::size_t column) const;
  [[nodiscard]] const std::vector<std::string>& words(std::size_t column) const { return words_[column]; }
  [[nodiscard]] const std::string& name(std::size_t column) const { return names_[column]; }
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

/// The words of a name, as views into it. Marks and a capital after a small letter set them apart.
[[nodiscard]] std::vector<std::string_view> words_in_name(std::string_view name);

}  // namespace weft
