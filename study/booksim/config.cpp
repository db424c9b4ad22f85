#include "study/booksim/config.hpp"

#include <cmath>
#include <regex>

#include <fmt/ranges.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace weft {
namespace {
constexpr std::size_t largest_config = 1'000'000;
constexpr std::size_t longest_key = 100;
}  // namespace

BooksimConfig::BooksimConfig(const Path& file, const std::vector<std::string>& overrides) : file_(file.string()) {
  check_size(file, largest_config);
  LineReader lines(file);
  std::string statement;
  std::string place;
  for (std::string_view line; lines.next(line);) {
    for (const char letter : line.substr(0, line.find("//"))) {
      if (trimmed(statement).empty()) place = lines.place();
      if (letter == ';')
        set(std::exchange(statement, ""), place);
      else
        statement += letter;
    }
    statement += ' ';
  }
  set(statement, place);
  for (const std::string& setting : overrides) set(replaced(setting, ";", ""), "the command line");
}

void BooksimConfig::set(std::string_view statement, const std::string& place) {
  if (trimmed(statement).empty()) return;
  const std::size_t equals = statement.find('=');
  const std::string key = lower_case(trimmed(statement.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty() || key.size() > longest_key)
    refuse("{}: expected `key = value;`, got {}", place, excerpt(trimmed(statement)));
  const std::string_view value = trimmed(statement.substr(equals + 1));
  if (value.find('=') != std::string_view::npos)
    refuse("{}: {}: a `;` is missing after its value", place, one_line(key));
  settings_[key] = {std::string(value), place};
}

std::string BooksimConfig::word(const std::string& key, const std::string& usual) {
  const auto found = settings_.find(key);
  if (found == settings_.end()) return usual;
  found->second.is_used = true;
  return found->second.value;
}

double BooksimConfig::number(const std::string& key, double usual) {
  const std::string text = word(key, format_exact(usual));
  const auto value =
      text.starts_with('{') ? std::nullopt : read_at(file_ + ": " + key, [&] { return parse_number(text); });
  if (!value) reject(key, "weft takes one number here");
  return value.value_or(usual);
}

int BooksimConfig::whole(const std::string& key, int usual, int least) {
  constexpr double most = 1e6;
  const double value = number(key, usual);
  if (value >= least && value <= most && value == std::floor(value)) return static_cast<int>(value);
  reject(key, fmt::format("expected a whole number from {} to {:.0f}", least, most));
  return usual;
}

void BooksimConfig::reject(const std::string& key, const std::string& reason) {
  const auto found = settings_.find(key);
  errors_.push_back(found == settings_.end() ? fmt::format("{}: {}: is not set; {}", file_, key, reason)
                                             : fmt::format("{}: {}: cannot honour {}; {}", found->second.place,
                                                           one_line(key), excerpt(found->second.value), reason));
}

void BooksimConfig::require(const std::string& key, const std::string& value, const std::string& reason) {
  if (!same_name(word(key, value), value)) reject(key, reason.empty() ? "weft has only " + excerpt(value) : reason);
}

void BooksimConfig::ignore(const std::string& pattern) {
  const std::regex keys(pattern, std::regex::icase);
  for (auto& [key, setting] : settings_) setting.is_used = setting.is_used || std::regex_match(key, keys);
}

void BooksimConfig::finish() {
  for (const auto& [key, setting] : settings_)
    if (!setting.is_used) reject(key, "weft knows no such setting");
  if (!errors_.empty()) refuse("{}", fmt::join(errors_, "\n"));
}

}  // namespace weft
