#include "core/column_names.hpp"

#include <cctype>

#include <boost/algorithm/string/split.hpp>

#include "core/text.hpp"

namespace weft {

std::vector<std::string_view> words_in_name(std::string_view name) {
  std::vector<std::string_view> words;
  std::size_t start = 0;
  unsigned char last = ' ';
  for (std::size_t at = 0; at <= name.size(); ++at) {
    const auto c = static_cast<unsigned char>(at < name.size() ? name[at] : ' ');
    const bool is_mark = std::isspace(c) != 0 || std::ispunct(c) != 0;
    if (is_mark || (std::isupper(c) != 0 && std::islower(last) != 0)) {
      if (at > start) words.push_back(name.substr(start, at - start));
      start = is_mark ? at + 1 : at;
    }
    last = c;
  }
  return words;
}

ColumnNames::ColumnNames(Cells row) : names_(std::move(row)) {
  for (const std::string& name : names_) {
    std::vector<std::string>& words = words_.emplace_back();
    for (const std::string_view word : words_in_name(name)) words.push_back(lower_case(word));
    if (!words.empty()) free_.push_back(words_.size() - 1);
  }
}

std::optional<std::size_t> ColumnNames::take(Names names, Names unless) {
  std::optional<std::size_t> column = take_exactly(names);
  if (!column)
    column =
        take_if([&](std::size_t each) { return is_one_of(words_[each].front(), names) && !has_word(each, unless); });
  if (!column) column = take_if([&](std::size_t each) { return has_word(each, names) && !has_word(each, unless); });
  return column;
}

std::optional<std::size_t> ColumnNames::take_exactly(Names names) {
  return take_if([&](std::size_t each) { return is_one_of(names_[each], names); });
}

std::optional<std::pair<std::size_t, std::size_t>> ColumnNames::take_ends() {
  const Names not_an_end{"port", "interface", "time", "bytes", "type"};
  const auto from = take({"source", "src", "from", "sender", "origin", "tx", "local"}, not_an_end);
  const auto to = take({"destination", "dst", "dest", "to", "target", "receiver", "sink", "rx", "remote"}, not_an_end);
  return from && to ? std::optional(std::pair(*from, *to)) : std::nullopt;
}

void ColumnNames::take_ignored(std::string_view list) {
  Cells ignored;
  boost::split(ignored, list, [](char c) { return c == ','; });
  for (const std::string& name : ignored)
    std::erase_if(free_, [&](std::size_t column) { return same_name(trimmed(names_[column]), trimmed(name)); });
}

void ColumnNames::refuse_unused(Names harmless, std::string_view ignore_key) const {
  for (const std::size_t column : free_)
    if (!is_label(column) && !is_one_of(words_[column].back(), harmless))
      refuse("weft does not know what {} means; rename it, or list it under {} if it has no bearing",
             excerpt(names_[column]), ignore_key);
}

bool ColumnNames::has_word(std::size_t column, Names words) const {
  return std::ranges::any_of(words_[column], [&](const std::string& word) { return is_one_of(word, words); });
}

bool ColumnNames::is_label(std::size_t column) const {
  // pandas calls its index `Unnamed: 0`.
  return has_word(column, {"unnamed"}) ||
         is_one_of(words_[column].back(), {"id", "uid", "index", "idx", "no", "nr", "row", "key", "name", "label",
                                           "note", "notes", "comment", "comments", "remark", "remarks", "description"});
}

}  // namespace weft
