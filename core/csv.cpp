#include "core/csv.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <map>

#include <boost/algorithm/string/split.hpp>
#include <csv.h>
#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t lines_sampled = 50;

constexpr std::string_view word_separators = " \t;,|\"";

/// Whether the text starts with what a spreadsheet shows for a formula that has failed, as `#DIV/0!` or `#N/A`.
bool starts_with_error(std::string_view text) {
  if (!text.starts_with('#')) return false;
  const std::string_view word = text.substr(0, text.find_first_of(word_separators));
  const bool is_upper_case = std::ranges::none_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
  return is_upper_case && word.size() > 2 &&
         (word.ends_with('!') || word.ends_with('?') || word.starts_with("#N/") || word == "#NV");
}

void refuse_error(std::string_view text) {
  if (starts_with_error(text))
    refuse("{} is a spreadsheet's error; mend that cell", excerpt(text.substr(0, text.find_first_of(word_separators))));
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  // The rule under the header of a table in Markdown.
  if (line.find("---") != std::string_view::npos && line.find_first_not_of("|-:+ ") == std::string_view::npos)
    return true;
  return line.empty() || (line.starts_with('#') && !starts_with_error(line)) || line.starts_with("sep=") ||
         line.starts_with("```");
}

/// Up to a comment at its end. `Switch #1` and `Port #` are names.
std::string_view without_comment(std::string_view line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  if (line.find('#') == std::string_view::npos) return line;
  bool is_quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') is_quoted = !is_quoted;
    if (is_quoted || line[at] != '#') continue;
    refuse_error(line.substr(at));
    if (at > 0 && is_blank(line[at - 1]) && at + 1 < line.size() &&
        (line[at + 1] == ' ' || std::isalpha(static_cast<unsigned char>(line[at + 1])) != 0))
      return line.substr(0, at);
  }
  return line;
}

Cells split_at(std::string_view line, std::string_view separators) {
  Cells cells;
  boost::split(cells, trimmed(line), [&](char c) { return separators.find(c) != std::string_view::npos; });
  for (std::string& cell : cells) cell = replaced(trimmed(cell), "\"", "");
  if (separators.starts_with(' ')) std::erase(cells, "");
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::size_t count_unquoted(std::string_view line, char mark) {
  std::size_t count = 0;
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') quoted = !quoted;
    if (c == mark && !quoted) ++count;
  }
  return count;
}

char separator_of(const Path& path) {
  // The comma comes after the others because it also stands in numbers, and the space last.
  constexpr std::string_view candidates = "\t;|, ";
  std::map<char, std::size_t> lines_with;
  std::size_t sampled = 0;
  LineReader lines(path);
  for (std::string_view line; sampled < lines_sampled && lines.next(line);) {
    if (is_comment(line)) continue;
    ++sampled;
    for (const char mark : candidates) lines_with[mark] += count_unquoted(trimmed(line), mark) > 0 ? 1U : 0U;
  }
  for (const char mark : candidates)
    if (2 * lines_with[mark] > sampled) return mark;
  return *std::ranges::max_element(candidates.substr(0, 4), {}, [&](char mark) { return lines_with[mark]; });
}

bool runs_as_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.empty() || std::string_view("=+-@\t\r").find(text.front()) == std::string_view::npos) return false;
  const std::string copy(text);
  char* end = nullptr;
  static_cast<void>(std::strtod(copy.c_str(), &end));
  return *end != '\0';
}

/// Those at the end of a row, and those between spaces.
void drop_empty_cells(Cells& cells, char separator) {
  if (separator == ' ') std::erase(cells, "");
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace

CsvReader::CsvReader(const Path& path) : CsvReader(path, separator_of(path)) {}

CsvReader::CsvReader(const Path& path, char separator)
    : lines_(path), separator_(separator), parser_(new csv_parser{}, [](csv_parser* parser) {
        csv_free(parser);
        delete parser;
      }) {
  csv_init(parser_.get(), CSV_REPALL_NL);
  csv_set_delim(parser_.get(), static_cast<unsigned char>(separator));
}

void CsvReader::feed(std::string_view bytes) {
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    static_cast<CsvReader*>(self)->cells_.emplace_back(std::string_view(static_cast<const char*>(text), size));
  };
  const auto on_row = [](int /*terminator*/, void* self) { static_cast<CsvReader*>(self)->row_ended_ = true; };
  csv_parse(parser_.get(), bytes.data(), bytes.size(), on_cell, on_row, this);
}

void CsvReader::watch_numbers() {
  constexpr std::string_view digits = "0123456789";
  for (const std::string_view cell : cells_) {
    const std::size_t mark = cell.find_first_not_of(digits);
    if (mark == 0 || mark >= cell.size() - 1 || cell.find_first_not_of(digits, mark + 1) != std::string_view::npos)
      continue;
    has_decimal_comma_ = has_decimal_comma_ || cell[mark] == ',';
    const bool may_mark_thousands = cell[mark] == '.' && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0';
    has_decimal_point_ = has_decimal_point_ || (cell[mark] == '.' && !may_mark_thousands);
    if (may_mark_thousands && doubtful_number_.empty()) doubtful_number_ = fmt::format("{}: '{}'", place(), cell);
  }
  if (has_decimal_comma_ && !doubtful_number_.empty())
    refuse("{} is ambiguous in a file with decimal commas, as the point could mark thousands: write it without one",
           doubtful_number_);
}

bool CsvReader::next(Cells& row) {
  std::string opened_at;
  comments_.clear();
  for (std::string_view line; lines_.next(line);) {
    if (row_ended_ && is_comment(line)) {
      if (trimmed(line).starts_with('#')) comments_.emplace_back(trimmed(line).substr(1));
      continue;
    }
    if (row_ended_) line = at_row([&] { return without_comment(line); });
    row_ended_ = false;
    feed(line);
    feed("\n");
    if (!row_ended_) {
      if (opened_at.empty()) opened_at = place();
      continue;
    }
    drop_empty_cells(cells_, separator_);
    if (cells_.empty()) continue;
    if (separator_ != ',') watch_numbers();
    width_ = cells_.size();
    row.swap(cells_);
    cells_.clear();
    return true;
  }
  if (!row_ended_) refuse("{}: a quote opens here and never closes", opened_at);
  if (separator_ == ';' && !has_decimal_point_ && !doubtful_number_.empty())
    refuse(
        "{} is ambiguous in a file with semicolons, as the point could mark thousands: write it without one, or with a "
        "decimal comma",
        doubtful_number_);
  return false;
}

Cells CsvReader::comment_above() const { return comments_.empty() ? Cells{} : cells_in(comments_.back()); }

Cells CsvReader::cells_in(std::string_view header) const {
  Cells cells = split_at(header, {&separator_, 1});
  for (const std::string_view other : {",;\t", " \t"})
    if (Cells split = split_at(header, other); cells.size() != width_ && split.size() == width_) cells = split;
  return cells;
}

std::vector<std::string_view> words_of(std::string_view line) {
  const std::size_t comment = std::min(line.find('#'), line.size());
  refuse_error(line.substr(comment));
  line = line.substr(0, comment);
  std::vector<std::string_view> words;
  for (std::size_t start = line.find_first_not_of(word_separators); start < line.size();) {
    const std::size_t end = line.find_first_of(word_separators, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(word_separators, end);
  }
  return words;
}

std::string row_in_words(const Cells& row) { return excerpt(fmt::format("{}", fmt::join(row, ","))); }

std::string csv_line(const Cells& cells) {
  std::string line;
  for (const std::string& cell : cells) {
    const std::string text = runs_as_formula(cell) ? "'" + cell : cell;
    const bool plain = text.find_first_of(",;|\t\"\n\r#") == std::string::npos && trimmed(text).size() == text.size();
    line += plain ? text : '"' + replaced(text, "\"", "\"\"") + '"';
    line += &cell == &cells.back() ? '\n' : ',';
  }
  return line;
}

std::string csv_text(std::string_view cell) {
  return std::string(cell.starts_with('\'') && runs_as_formula(cell) ? cell.substr(1) : cell);
}

}  // namespace weft
