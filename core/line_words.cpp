#include "core/line_words.hpp"

#include <charconv>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace weft {
namespace {

/// Plain digits, which most numbers here are, go the quick way.
std::optional<double> number_in(std::string_view word) {
  std::int64_t whole = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), whole);
  return error == std::errc{} && end == word.end() ? static_cast<double>(whole) : parse_number(word);
}

}  // namespace

std::string_view LineWords::word(std::string_view what) {
  if (is_at_end()) refuse("expected {}, but the line ends", what);
  const std::string_view first = words_.front();
  words_ = words_.subspan(1);
  return first;
}

bool LineWords::skip(std::string_view word) {
  if (is_at_end() || !same_name(words_.front(), word)) return false;
  words_ = words_.subspan(1);
  return true;
}

double LineWords::amount(std::string_view what) {
  const std::string_view text = word(what);
  const auto value = number_in(text);
  if (!value || *value < 0) refuse("expected {}, got {}", what, excerpt(text));
  return *value;
}

std::int64_t LineWords::integer(std::string_view what, std::int64_t low, std::int64_t high) {
  const std::string_view text = word(what);
  const auto value = number_in(text);
  if (!value || *value != std::floor(*value) || *value < static_cast<double>(low) || *value > static_cast<double>(high))
    refuse("expected {} from {} to {}, got {}", what, low, high, excerpt(text));
  return static_cast<std::int64_t>(*value);
}

void LineWords::expect_end() const {
  if (!is_at_end()) refuse("expected the end of the line, got {}", excerpt(words_.front()));
}

}  // namespace weft
