#include "core/input_file.hpp"

#include <fmt/ranges.h>

#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t first_line_count = 30;
constexpr std::size_t most_titles = 1000;

bool is_blank_or_comment(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with("```") || line.starts_with("sep=")) return true;
  return (line.starts_with('#') || line.find_first_not_of(" \t,;") == std::string_view::npos) && words_of(line).empty();
}

/// As `,,Gb/s,ns` or `[s] [-] [-] [B]`. A link between the switches `s` and `d` is none.
bool is_row_of_units(const Cells& row) {
  const auto is_filler = [](const std::string& cell) {
    return cell.empty() || cell == "-" || cell.starts_with('(') || cell.starts_with('[');
  };
  return std::ranges::all_of(row, [&](const std::string& cell) { return is_filler(cell) || is_unit(cell); }) &&
         std::ranges::any_of(row, [&](const std::string& cell) { return is_filler(cell) || cell.size() > 1; });
}

}  // namespace

void expect_title(std::string_view line) {
  line = trimmed(line);
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos || equals == 0) return;
  if (trimmed(line.substr(0, equals)).find(' ') == std::string_view::npos)
    refuse("weft does not understand {}; if it is a title, put # before it", excerpt(line));
}

void for_each_line(const Path& file, const std::function<void(std::string_view line, std::size_t number)>& read) {
  LineReader lines(file);
  for (std::string_view line; lines.next(line);) {
    try {
      if (!is_blank_or_comment(line)) read(trimmed(line), lines.line_number());
    } catch (const InputError& error) {
      refuse("{}: {}", lines.place(), error.what());
    }
  }
}

std::vector<std::string> first_lines(const Path& file) {
  std::vector<std::string> found;
  LineReader lines(file);
  for (std::string_view line; found.size() < first_line_count && lines.next(line);)
    if (!read_at(lines.place(), [&] { return words_of(line).empty() || is_blank_or_comment(line); }))
      found.emplace_back(trimmed(line));
  return found;
}

InputTable::InputTable(const Path& file, const Shape& shape) : reader_(file), columns_(shape.columns) {
  std::vector<Title> titles;
  for (;;) {
    if (!reader_.next(row_) || titles.size() == most_titles) {
      if (titles.empty() || has_header()) refuse("{}: has no row of {}", file.string(), columns_);
      refuse("{}: expected the columns {}, got {}", titles.front().place, columns_, row_in_words(titles.front().cells));
    }
    std::ranges::copy(reader_.comments_above(), std::back_inserter(texts_));
    if (has_header() && units_.empty() && is_row_of_units(row_)) {
      units_ = row_;
    } else if ((!has_header() || reader_.separator() == ' ' || row_ == header_) && shape.is_header(ColumnNames(row_))) {
      // Where spaces set the cells apart, a title may pass for a header, as "Links from A to B" does.
      if (has_header()) texts_.push_back(fmt::format("{}", fmt::join(header_, " ")));
      header_ = row_;
      header_place_ = place();
    } else if (has_header() || reader_.at_row([&] { return shape.is_data(row_); })) {
      break;
    } else {
      reader_.at_row([&] { take_title(shape, titles); });
    }
  }
  if (!has_header()) find_header_above(shape, titles);
}

void InputTable::take_title(const Shape& shape, std::vector<Title>& titles) {
  if (const auto number = row_.size() == 1 ? parse_number(row_[0]) : std::nullopt) {
    if (!shape.take_number || !shape.take_number(*number))
      refuse("expected {}, got the one number {}", columns_, excerpt(row_[0]));
    return;
  }
  expect_title(texts_.emplace_back(fmt::format("{}", fmt::join(row_, " "))));
  titles.push_back({row_, place()});
}

void InputTable::find_header_above(const Shape& shape, const std::vector<Title>& titles) {
  std::vector<Title> candidates{{reader_.comment_above(), place()}};
  if (!titles.empty() && titles.back().cells.size() == 1)
    candidates.push_back({reader_.cells_in(titles.back().cells[0]), titles.back().place});
  for (const Title& candidate : candidates)
    if (candidate.cells.size() >= row_.size() && shape.is_header(ColumnNames(candidate.cells))) {
      header_ = candidate.cells;
      header_place_ = candidate.place;
      return;
    }
  const auto may_be_row = [&](const Cells& cells) {
    if (cells.size() == 1) return false;
    const auto numbers =
        std::ranges::count_if(cells, [](const std::string& cell) { return cell.find_first_of("0123456789") == 0; });
    return cells.size() == row_.size() || numbers > 1 || shape.has_rows_of_words;
  };
  for (const Title& title : titles)
    if (may_be_row(title.cells))
      refuse("{}: expected the columns {}, got {}; rename them, or put # before a title", title.place, columns_,
             row_in_words(title.cells));
}

void InputTable::read_header(const std::function<void(ColumnNames&)>& take) {
  if (!has_header()) return;
  Cells names = header_;
  for (std::size_t column = 0; column < std::min(names.size(), units_.size()); ++column)
    if (!words_in_name(units_[column]).empty()) names[column] += " (" + units_[column] + ')';
  ColumnNames columns(names);
  read_at(header_place_, [&] { take(columns); });
}

void InputTable::heed_titles(QuantityColumn& column) const {
  for (const std::string& text : texts_) column.heed(text);
}

void InputTable::check_width(std::size_t width) const {
  if (!has_header() && row_.size() > width) refuse("expected {}, got {} cells", columns_, row_.size());
  // A first column without a name is an index.
  for (std::size_t column = 1; has_header() && column < row_.size(); ++column)
    if (!row_[column].empty() && (column >= header_.size() || header_[column].empty()))
      refuse("{} is in column {}, which the header does not name", excerpt(row_[column]), column + 1);
}

void InputTable::for_each_row(std::size_t width, const std::function<void(const Cells&)>& read) {
  do {
    // Files that were joined repeat their header.
    if (row_ == header_ || row_ == units_) continue;
    reader_.at_row([&] {
      check_width(width);
      row_.resize(has_header() ? header_.size() : width);
      read(row_);
    });
  } while (reader_.next(row_));
}

}  // namespace weft
