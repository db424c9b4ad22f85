#include "workloads/availability/timestamps.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <span>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

constexpr double no_date = std::numeric_limits<double>::quiet_NaN();
constexpr std::array plain_dates{"%Y-%m-%d",     "%Y/%m/%d",    "%Y.%m.%d", "%d.%m.%Y",  "%d.%m.%y",
                                 "%d %b %Y",     "%d-%b-%Y",    "%d-%b-%y", "%b %d, %Y", "%b %d %Y",
                                 "%a, %d %b %Y", "%a %d %b %Y", "%Y%m%d"};
constexpr std::array day_first_dates{"%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"};
constexpr std::array month_first_dates{"%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"};

/// The time of day in what follows a date, less its zone's offset.
Seconds time_of_day(const char* text) {
  while (*text == ' ' || *text == ',' || *text == 'T' || *text == 't' || *text == '_') ++text;
  if (*text == '\0') return 0;
  std::tm parts{};
  const char* rest = nullptr;
  for (const char* format : {"%H:%M:%S", "%H:%M", "%H%M%S"})
    if (rest == nullptr) rest = strptime(text, format, &(parts = {}));
  if (rest == nullptr) return no_date;
  Seconds time = 60.0 * parts.tm_min + parts.tm_sec;
  if (*rest == '.' || *rest == ',')
    for (Seconds digit = 0.1; std::isdigit(static_cast<unsigned char>(*++rest)) != 0; digit /= 10)
      time += digit * (*rest - '0');

  std::string zone = lower_case(trimmed(rest));
  if (zone.starts_with("am") || zone.starts_with("pm")) {
    parts.tm_hour = parts.tm_hour % 12 + (zone.starts_with("pm") ? 12 : 0);
    zone.erase(0, 2);
  }
  zone = trimmed(replaced(replaced(zone, "utc", ""), "gmt", ""));
  if (!zone.empty() && zone != "z") {
    rest = strptime(zone.c_str(), "%z", &parts);
    if (rest == nullptr || *rest != '\0') return no_date;
  }
  return time + 3600.0 * parts.tm_hour - static_cast<Seconds>(parts.tm_gmtoff);
}

Seconds date_in(const std::string& text, std::span<const char* const> formats) {
  for (const char* format : formats) {
    std::tm parts{};
    const char* rest = strptime(text.c_str(), format, &parts);
    if (rest == nullptr || parts.tm_year < 0) continue;
    const auto day = std::chrono::year(1900 + parts.tm_year) / (parts.tm_mon + 1) / parts.tm_mday;
    if (const Seconds time = time_of_day(rest); day.ok() && !std::isnan(time))
      return 86400 * static_cast<Seconds>(std::chrono::sys_days(day).time_since_epoch().count()) + time;
  }
  return no_date;
}

}  // namespace

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  if (const auto number = parse_number(text)) return Timestamp{*number, *number, false};
  const std::string typed(trimmed(text));
  if (const Seconds date = date_in(typed, plain_dates); !std::isnan(date)) return Timestamp{date, date, true};
  const Timestamp stamp{date_in(typed, day_first_dates), date_in(typed, month_first_dates), true};
  if (std::isnan(stamp.day_first) && std::isnan(stamp.month_first)) return {};
  return stamp;
}

Timestamp Timeline::add(std::string_view text, std::size_t line) {
  const auto stamp = parse_timestamp(text);
  if (!stamp) refuse("expected a number, or a date such as 2024-03-25T14:30:00Z, got {}", excerpt(text));
  if (!dates_) dates_ = stamp->is_date;
  if (*dates_ != stamp->is_date)
    refuse("the times above are {}, and {} is not", *dates_ ? "dates" : "numbers", excerpt(text));
  day_first_ = day_first_ && !std::isnan(stamp->day_first);
  month_first_ = month_first_ && !std::isnan(stamp->month_first);
  if (!day_first_ && !month_first_) refuse("{} has day and month in another order than a date above", excerpt(text));
  if (doubtful_.empty() && stamp->day_first != stamp->month_first) {
    doubtful_ = text;
    doubtful_line_ = line;
  }
  return *stamp;
}

void Timeline::check_order(const std::string& file) const {
  if (day_first_ && month_first_ && !doubtful_.empty())
    refuse("{}:{}: {} is ambiguous, as the day or the month may come first; write dates as 2024-03-25", file,
           doubtful_line_, excerpt(doubtful_));
}

}  // namespace weft
