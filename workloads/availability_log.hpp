#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/units.hpp"

namespace weft {

/// A time for which one machine is available, from the log's first instant. It has no end if the log gives none.
struct Session {
  Seconds start;
  Seconds end;
};

struct AvailabilityLog {
  std::vector<Session> sessions;  ///< By machine's name and then by time. One machine's never overlap.
  Seconds span;
  std::size_t machines;
  std::map<std::string, std::size_t> session_counts;  ///< By machine.
  std::optional<Seconds> unit;                        ///< Of the file's times, unless they are dates.

  /// "6 machines over 30 h, with times in units of 1 s"
  [[nodiscard]] std::string in_words() const;
};

/// Reads an `.avt` file, or a CSV of events or of intervals. Times that are numbers are multiples of `unit`, or
/// if that is one second, of the unit that the header names.
[[nodiscard]] AvailabilityLog read_availability(const Path& file, Seconds unit);

}  // namespace weft
