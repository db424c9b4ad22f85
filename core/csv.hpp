#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.hpp"
#include "core/files.hpp"

struct csv_parser;  // NOLINT(readability-identifier-naming): libcsv's.

namespace weft {

using Cells = std::vector<std::string>;

/// The rows of a table as spreadsheets and people save it. Blank rows, `#` comments and empty cells at the end of a
/// row are dropped. The separator is the comma, semicolon, tab, bar or space that splits the first lines most evenly.
/// Refuses a spreadsheet's error cell, such as `#DIV/0!`.
class CsvReader {
 public:
  explicit CsvReader(const Path& path);
  CsvReader(const Path& path, char separator);

  /// False at the end.
  bool next(Cells& row);

  /// The cells of a `#` comment just above the last row read, where some programs write the header.
  [[nodiscard]] Cells comment_above() const;
  /// The text of all comments between that row and the one before.
  [[nodiscard]] const std::vector<std::string>& comments_above() const { return comments_; }
  /// A header that was typed by hand may have another separator than the last row read, but has as many cells.
  [[nodiscard]] Cells cells_in(std::string_view header) const;

  /// "file:line" of the last row read.
  [[nodiscard]] std::string place() const { return lines_.place(); }

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] std::size_t line_number() const { return lines_.line_number(); }

  /// Runs `read`, and puts that place in front of what it refuses.
  template <class Read>
  auto at_row(const Read& read) const {
    try {
      return read();
    } catch (const InputError& error) {
      refuse("{}: {}", place(), error.what());
    }
  }

 private:
  void feed(std::string_view bytes);
  /// Refuses `1.200` in a file that has decimal commas.
  void watch_numbers();

  LineReader lines_;
  char separator_;
  std::shared_ptr<csv_parser> parser_;
  Cells cells_;
  std::vector<std::string> comments_;
  std::size_t width_ = 0;  ///< Of the last row.
  bool row_ended_ = true;
  bool has_decimal_comma_ = false;
  bool has_decimal_point_ = false;
  std::string doubtful_number_;  ///< With its place.
};

/// The words of a line that has no empty cells, whatever separates them, up to any `#`. Refuses a spreadsheet's
/// error cell.
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view line);

/// The start of a row, for a message.
[[nodiscard]] std::string row_in_words(const Cells& row);

/// One line of CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string csv_line(const Cells& cells);

/// A cell without the apostrophe that `csv_line` may have added.
[[nodiscard]] std::string csv_text(std::string_view cell);

}  // namespace weft
