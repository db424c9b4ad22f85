#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// The table of details that has the ends of an open bracket.
inline constexpr const char* bracket_table = "bracket";
/// The table of details that has a row if the limit which `auto` found is counted.
inline constexpr const char* counted_table = "counted";

/// Starts the note of a limit that comes from counting the offered load, as a model's does, with no message moved.
inline constexpr const char* counted_mark = "counted: ";
/// Starts the note of a limit that has no value, as its bracket is open.
inline constexpr const char* open_mark = "open bracket: ";

[[nodiscard]] inline bool is_open(const Estimate& estimate) { return estimate.note.starts_with(open_mark); }
/// The values between which a limit is known to lie. An end that no run has shown is missing.
struct Bracket {
  std::optional<double> low{};
  std::optional<double> high{};

  /// From the table `bracket`, which a limit with a value does not have.
  [[nodiscard]] static Bracket among(const std::vector<Detail>& details);
  [[nodiscard]] std::vector<Detail> details(const std::string& key, Unit unit) const;

  [[nodiscard]] bool has_an_end() const { return low || high; }
  [[nodiscard]] bool contains(double value) const {
    return value >= low.value_or(0) && value <= high.value_or(infinity);
  }
  /// Whether an end is missing, or the ends lie more than 5% from their middle, and more than twice the precision.
  [[nodiscard]] bool is_open(Ratio precision = 0) const;
  /// "between 0.2 and 0.25", "at least 0.2" or "at most 0.25". Empty with no end.
  [[nodiscard]] std::string in_words(Unit unit) const;
};

}  // namespace weft
