#include "study/scenario/typing_mistakes.hpp"

#include <algorithm>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// Whether only a comma stands between a whole number and further digits.
bool are_tight(const TypedScalar& left, const TypedScalar& right) {
  return !left.text.empty() && leading_digits(left.text) == left.text.size() && leading_digits(right.text) > 0 &&
         right.position == left.position + std::ssize(left.text) + 1;
}

bool read_as_one(const TypedScalar& left, const TypedScalar& right, bool are_alone) {
  const std::size_t digits = leading_digits(right.text);
  const bool has_unit = right.text.find_first_not_of("0123456789.eE+-") != std::string::npos;
  return right.is_key || (digits > 1 && right.text.front() == '0') || (has_unit && (digits == 3 || left.text == "0")) ||
         (are_alone && digits == 3 && left.text.size() == 1);
}

bool is_bare_title(std::string_view line) {
  return line.find(':') == std::string_view::npos && std::string_view("-%{[&").find(line.front()) == std::string::npos;
}

}  // namespace

std::string with_plain_layout(const std::string& text, const std::string& origin) {
  if (text.find('\0') != std::string::npos) return text;  // UTF-16, which the parser reads itself.
  // Text that was pasted from a web page brings no-break spaces.
  std::istringstream lines(replaced(replaced(replaced(text, "\r\n", "\n"), "\r", "\n"), "\u00A0", " "));
  if (text.starts_with("\uFEFF")) lines.ignore(3);
  std::string result;
  std::size_t by_tab = 0;
  std::size_t by_space = 0;
  std::size_t title = 0;
  std::size_t filled = 0;
  std::string line;
  for (std::size_t number = 1; std::getline(lines, line); ++number) {
    const std::string_view content = trimmed(line);
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    if (!content.empty() && !content.starts_with('#')) {
      if (filled++ == 0 && is_bare_title(content)) title = number;
      if (line.find('\t') < indent && by_tab == 0) by_tab = number;
      if (line.starts_with(' ') && by_space == 0) by_space = number;
    }
    result += replaced(line.substr(0, indent), "\t", "  ") + line.substr(indent) + '\n';
  }
  if (title > 0 && filled > 1)
    refuse("{}:{}: expected `key: value`; put `title:` or `#` in front of a title", origin, title);
  if (by_tab > 0 && by_space > 0)
    refuse("{}:{}: is indented with a tab, and line {} with spaces; use one or the other", origin, by_tab, by_space);
  return result;
}

void check_quotes(std::string_view rest, const std::string& place) {
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return;
  const char quote = rest.front();
  for (std::size_t at = 1; at < rest.size(); ++at) {
    const char next = at + 1 < rest.size() ? rest[at + 1] : ' ';
    // Text in quotes may go on over several lines, if they are indented.
    if (rest[at] == '\n' && next != ' ' && next != '\n') break;
    const bool is_escape = quote == '"' ? rest[at] == '\\' : rest[at] == quote && next == quote;
    if (is_escape)
      ++at;
    else if (rest[at] == quote)
      return;
  }
  refuse("{}: the quote {} opens here and does not close; indent the next line if the text goes on there", place,
         quote);
}

void check_commas(const std::vector<TypedScalar>& scalars) {
  // `[100,200,300]` is plain enough, but not `[500, 1,500]`.
  const auto is_spaced = [](const TypedScalar& left, const TypedScalar& right) {
    return right.position > left.position + std::ssize(left.text) + 1;
  };
  const bool has_spaces = std::ranges::adjacent_find(scalars, is_spaced) != scalars.end();
  const auto suspect = std::ranges::adjacent_find(scalars, [&](const TypedScalar& left, const TypedScalar& right) {
    return are_tight(left, right) && (has_spaces || read_as_one(left, right, scalars.size() == 2));
  });
  if (suspect != scalars.end())
    refuse(
        "{}: {} is ambiguous, as it could be one number or two: put a space after each comma between values, and "
        "no comma inside a number",
        suspect->place, excerpt(suspect->text + ',' + std::next(suspect)->text));
}

}  // namespace weft
