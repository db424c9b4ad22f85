#include "core/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>
#include <utf8proc.h>
#include <xxhash.h>

namespace weft {
namespace {

constexpr std::size_t longest_excerpt = 60;
constexpr std::size_t most_choices_listed = 20;
constexpr std::size_t choices_as_examples = 4;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0U);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({substitution, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// Empty if no known name is near.
std::string did_you_mean(std::string_view given, const std::vector<std::string>& known) {
  const std::string typed = lower_case(given.substr(0, longest_excerpt));
  const auto distance = [&](std::string_view name) {
    // A nested key may be typed without its group, and any name cut short or with a word added.
    if (std::min(typed.size(), name.size()) > 3 && name.starts_with(typed)) return std::size_t{1};
    if (name.ends_with('.' + typed) && typed.find('.') != std::string::npos) return std::size_t{1};
    const std::size_t edits =
        std::min(edit_distance(typed, name), edit_distance(typed, name.substr(name.rfind('.') + 1)) + 1);
    const std::size_t past_group = name.find('.') == std::string_view::npos ? typed.rfind('.') + 1 : 0;
    const bool holds_it = name.find(typed) != std::string::npos || typed.find(name, past_group) != std::string::npos;
    return holds_it && std::min(typed.size(), name.size()) > 3 ? std::min<std::size_t>(edits, 2) : edits;
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > (typed.size() + 2) / 3) return "";
  return fmt::format("did you mean '{}'?", *nearest);
}

/// Each once. For a name such as `link.speed`, only those of its group, if there are any.
std::vector<std::string> choices_for(std::string_view given, const std::vector<std::string>& known) {
  const std::string group = lower_case(given.substr(0, given.find('.') + 1));
  const auto is_in_group = [&](const std::string& name) { return name.starts_with(group); };
  const bool is_known_group = std::ranges::any_of(known, is_in_group);
  std::vector<std::string> choices;
  for (const std::string& name : known)
    if ((!is_known_group || is_in_group(name)) && std::ranges::find(choices, name) == choices.end())
      choices.push_back(name);
  return choices;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

std::string folded(std::string_view name) {
  if (std::ranges::none_of(name, continues_a_character)) return lower_case(name);
  utf8proc_uint8_t* bytes = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &bytes, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? lower_case(name) : std::string(bytes, bytes + size);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

bool same_name(std::string_view a, std::string_view b) {
  const auto plain = [](char c) { return c == '-' || c == ' ' ? '_' : lower(c); };
  return std::ranges::equal(a, b, {}, plain, plain);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> names) {
  word = trimmed(word);
  return std::ranges::any_of(names, [&](std::string_view name) { return same_name(name, word); });
}

bool is_whole_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string count_of(std::size_t count, std::string_view one, std::string_view several) {
  if (count == 1) return fmt::format("1 {}", one);
  return several.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, several);
}

std::string listed(const std::vector<std::string>& items, std::string_view last_joint) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "), last_joint, items.back());
}

std::string suggestion(std::string_view given, const std::vector<std::string>& known) {
  if (known.empty()) return "there is none to choose from";
  if (std::string near = did_you_mean(given, known); !near.empty()) return near;
  std::vector<std::string> choices = choices_for(given, known);
  if (const std::size_t all = choices.size(); all > most_choices_listed) {
    choices.resize(choices_as_examples);
    choices.push_back(fmt::format("one of {} more", all - choices_as_examples));
  }
  return "choose " + listed(choices);
}

std::string not_one_of(std::string_view given, const std::vector<std::string>& known) {
  const std::string near = did_you_mean(given, known);
  return fmt::format("expected {}, got {}{}{}", listed(known), excerpt(given), near.empty() ? "" : "; ", near);
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_excerpt);
  while (length > 0 && length < text.size() && continues_a_character(text[length])) --length;
  return fmt::format("'{}{}'", one_line(text.substr(0, length)), length < text.size() ? "…" : "");
}

std::string one_line(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string result;
  while (!text.empty()) {
    const auto* end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    const bool is_utf8 = code != utf::illegal && code != utf::incomplete;
    const std::size_t length = is_utf8 ? static_cast<std::size_t>(end - text.begin()) : 1;
    if (!is_utf8 || code == 0xFFFE || code == 0xFFFF)
      result += "\uFFFD";
    else
      result += code < ' ' || (code >= 0x7F && code <= 0x9F) ? " " : text.substr(0, length);
    text.remove_prefix(length);
  }
  return result;
}

std::string xml_escaped(std::string_view text) {
  std::string result;
  for (const char c : one_line(text)) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      default: result += c;
    }
  }
  return result;
}

std::size_t display_width(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_a_character));
}

std::uint64_t stable_hash(std::string_view text, std::uint64_t seed) { return XXH64(text.data(), text.size(), seed); }

}  // namespace weft
