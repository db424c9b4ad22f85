#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/units.hpp"

namespace weft {

/// A number, or a date in seconds. 03/04/2024 has two readings, and one that is no date is NaN.
struct Timestamp {
  double day_first;
  double month_first;
  bool is_date;
};

/// Nothing if the text is neither a number nor a date. A date without a zone is taken as UTC.
[[nodiscard]] std::optional<Timestamp> parse_timestamp(std::string_view text);

/// Settles how all the timestamps of one file are read.
class Timeline {
 public:
  /// Refuses what is no timestamp, and one that cannot be read as those before it.
  Timestamp add(std::string_view text, std::size_t line);

  /// Refuses the file if its dates may as well have the day first as the month.
  void check_order(const std::string& file) const;

  [[nodiscard]] double value(const Timestamp& stamp) const { return day_first_ ? stamp.day_first : stamp.month_first; }
  [[nodiscard]] bool has_dates() const { return dates_.value_or(false); }

 private:
  std::optional<bool> dates_;
  bool day_first_ = true;
  bool month_first_ = true;
  std::string doubtful_;
  std::size_t doubtful_line_ = 0;
};

}  // namespace weft
