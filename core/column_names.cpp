#include "core/column_names.hpp"

#include <cctype>

#include "core/text.hpp"

namespace weft {
namespace {

std::vector<std::string> words_in(std::string_view name) {
  std::vector<std::string> words(1);
  unsigned char last = ' ';
  for (const char byte : name) {
    const auto c = static_cast<unsigned char>(byte);
    const bool is_mark = std::isspace(c) != 0 || std::ispunct(c) != 0;
    if (is_mark || (std::isupper(c) != 0 && std::islower(last) != 0)) words.emplace_back();
    if (!is_mark) words.back() += static_cast<char>(std::tolower(c));
    last = c;
  }
  std::erase(words, "");
  return words;
}

}  // namespace

ColumnNames::ColumnNames(Cells row) : names_(std::move(row)) {
  for (const std::string& name : names_) {
    words_.push_back(words_in(name));
    if (!words_.back().empty()) free_.push_back(words_.size() - 1);
  }
}

std::optional<std::size_t> ColumnNames::take(Names names) {
  std::optional<std::size_t> column = take_exactly(names);
  if (!column) column = take_if([&](std::size_t each) { return is_one_of(words_[each].front(), names); });
  if (!column) column = take_if([&](std::size_t each) { return has_word(each, names); });
  return column;
}

std::optional<std::size_t> ColumnNames::take_exactly(Names names) {
  return take_if([&](std::size_t each) { return is_one_of(names_[each], names); });
}

bool ColumnNames::has_word(std::size_t column, Names words) const {
  return std::ranges::any_of(words_[column], [&](const std::string& word) { return is_one_of(word, words); });
}

std::string ColumnNames::unit(std::size_t column, Unit kind) const {
  const std::string_view name = names_[column];
  const std::size_t start =
      name.find_first_of("([") != std::string_view::npos ? name.find_first_of("([") : name.find_last_of("_ ");
  if (start == std::string_view::npos) return "";
  std::string found(trimmed(name.substr(start + 1, name.find_first_of(")]") - start - 1)));
  try {
    static_cast<void>(parse_quantity("1 " + found, kind));
    return found;
  } catch (const InputError&) {
    return "";
  }
}

}  // namespace weft
