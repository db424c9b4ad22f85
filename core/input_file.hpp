#pragma once

// The one rule of all readers: each line, column and unit of a user's file is used, or is of a kind that is known to
// be harmless, or is refused by name.

#include <functional>

#include "core/quantity_column.hpp"

namespace weft {

/// For a line above a file's data that its reader has no use for. Refuses one that sets something, as `unit=us` does.
void expect_title(std::string_view line);

/// Passes on each line that is neither blank nor a `#` comment, and puts its place in front of what `read` refuses.
void for_each_line(const Path& file, const std::function<void(std::string_view line, std::size_t number)>& read);

/// The first such lines, by which a format is known.
[[nodiscard]] std::vector<std::string> first_lines(const Path& file);

/// A table with any titles and comments, then perhaps a header and a row of units, and then its data.
class InputTable {
 public:
  struct Shape {
    std::string_view columns;  ///< For messages: "time, source, destination and size".
    std::function<bool(ColumnNames)> is_header;
    std::function<bool(const Cells&)> is_data;  ///< Of a table that has no header.
    /// Uses a number that stands alone above the table, or returns false.
    std::function<bool(double)> take_number{};
    bool has_rows_of_words = false;  ///< Without a header, a title then looks like a faulty row.
  };

  /// Reads up to the first row of data. Refuses a table that has none, and a header that it does not understand.
  InputTable(const Path& file, const Shape& shape);

  /// If there is a header, passes it to `take`, and puts its place in front of what that refuses.
  void read_header(const std::function<void(ColumnNames&)>& take);
  /// Lets the titles and comments cast doubt on a column's unit.
  void heed_titles(QuantityColumn& column) const;
  /// Fills each row up to the width of the header, or if there is none to `width`. Refuses one with a cell past that.
  void for_each_row(std::size_t width, const std::function<void(const Cells&)>& read);

  [[nodiscard]] bool has_header() const { return !header_.empty(); }
  [[nodiscard]] const Cells& first_row() const { return row_; }
  [[nodiscard]] std::size_t line_number() const { return reader_.line_number(); }
  [[nodiscard]] std::string place() const { return reader_.place(); }

 private:
  struct Title {
    Cells cells;
    std::string place;
  };

  void take_title(const Shape& shape, std::vector<Title>& titles);
  void find_header_above(const Shape& shape, const std::vector<Title>& titles);
  void check_width(std::size_t width) const;

  CsvReader reader_;
  std::string columns_;
  Cells row_;
  Cells header_;  ///< As typed.
  Cells units_;   ///< The row under it, if that has units.
  std::string header_place_;
  std::vector<std::string> texts_;  ///< The titles and comments.
};

}  // namespace weft
