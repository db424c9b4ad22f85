#include "core/host_list.hpp"

#include <algorithm>

#include "core/csv.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t most_names = 1'000'000;
constexpr std::size_t most_digits = 15;

void check_count(std::size_t count) {
  if (count > most_names) refuse("the list passes the limit of {} names", most_names);
}

/// Of `01-16,20`. They keep their leading zeros.
std::vector<std::string> numbers_in(std::string_view ranges) {
  std::vector<std::string> numbers;
  for (const std::string_view range : words_of(ranges)) {
    const std::string low(range.substr(0, range.find('-')));
    const std::string high(range.substr(range.find('-') + 1));
    if (!is_whole_number(low) || !is_whole_number(high) || std::max(low.size(), high.size()) > most_digits ||
        std::stoull(low) > std::stoull(high))
      refuse("expected a range such as 0-15 in the brackets, got {}", excerpt(range));
    check_count(numbers.size() + std::stoull(high) - std::stoull(low));
    for (auto number = std::stoull(low), last = std::stoull(high); number <= last; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, low.size()));
  }
  return numbers;
}

/// Expands the first name of the list, and takes it off.
std::vector<std::string> take_name(std::string_view& list) {
  std::vector<std::string> names(1);
  for (;;) {
    const std::size_t end = std::min(list.find_first_of("[, \t"), list.size());
    for (std::string& name : names) name += list.substr(0, end);
    list.remove_prefix(end);
    if (!list.starts_with('[')) return names;
    const std::size_t close = list.find(']');
    if (close == std::string_view::npos) refuse("a bracket opens at {} and never closes", excerpt(list));
    const std::vector<std::string> numbers = numbers_in(list.substr(1, close - 1));
    check_count(names.size() * numbers.size());
    std::vector<std::string> longer;
    for (const std::string& name : names)
      for (const std::string& number : numbers) longer.push_back(name + number);
    names = std::move(longer);
    list.remove_prefix(close + 1);
  }
}

}  // namespace

std::vector<std::string> expand_host_list(std::string_view list) {
  std::vector<std::string> names;
  for (std::size_t start = 0; (start = list.find_first_not_of(", \t")) != std::string_view::npos;) {
    list.remove_prefix(start);
    std::ranges::move(take_name(list), std::back_inserter(names));
    check_count(names.size());
  }
  return names;
}

}  // namespace weft
