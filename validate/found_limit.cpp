#include "validate/found_limit.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace weft {
namespace {

/// The middle of a bracket may be this far from its ends, however fine a precision was asked for.
constexpr Ratio closed_half_width = 0.05;

}  // namespace

Bracket Bracket::among(const std::vector<Detail>& details) {
  Bracket bracket;
  for (const Detail& row : details)
    if (row.table == bracket_table) (row.quantity == "low" ? bracket.low : bracket.high) = row.value;
  return bracket;
}

std::vector<Detail> Bracket::details(const std::string& key, Unit unit) const {
  std::vector<Detail> rows;
  if (low) rows.push_back({bracket_table, key, "low", unit, *low});
  if (high) rows.push_back({bracket_table, key, "high", unit, *high});
  return rows;
}

bool Bracket::is_open(Ratio precision) const {
  return !low || !high || *high - *low > std::max(closed_half_width, 2 * precision) * (*high + *low);
}

std::string Bracket::in_words(Unit unit) const {
  if (low && high) return fmt::format("between {} and {}", format_quantity(*low, unit), format_quantity(*high, unit));
  if (low) return "at least " + format_quantity(*low, unit);
  return high ? "at most " + format_quantity(*high, unit) : "";
}

}  // namespace weft
