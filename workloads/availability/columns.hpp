#pragma once

#include <optional>

#include "core/csv.hpp"
#include "core/units.hpp"

namespace weft {

/// Whether a word such as `up`, `leave` or `offline` says that a machine is there. Nothing for any other word.
[[nodiscard]] std::optional<bool> is_up_word(std::string_view word);
/// The same, and also for 1, 0, `true` and so on, which mean it only under a header.
[[nodiscard]] std::optional<bool> is_up_value(std::string_view cell);

/// Which cells of an availability log hold what.
struct LogColumns {
  /// A date and its time of day may be two cells.
  struct Time {
    std::size_t cell = 0;
    std::optional<std::size_t> time_of_day{};

    [[nodiscard]] std::string in(const Cells& row) const;
  };

  /// By the names in a header, with the first row under it. Nothing if it does not name enough. Refuses a header that
  /// names what is not a time for which a machine is up.
  [[nodiscard]] static std::optional<LogColumns> named_by(const Cells& header, const Cells& first_row);
  /// By what the cells of the first row are. Nothing if it is neither an event nor an interval.
  [[nodiscard]] static std::optional<LogColumns> by_position(const Cells& row);

  [[nodiscard]] bool has_events() const { return !end && !duration; }
  /// The cells that a row needs.
  [[nodiscard]] std::size_t width() const;

  std::size_t machine = 0;
  Time start{};  ///< Or the time of an event.
  std::optional<Time> end{};
  std::optional<std::size_t> duration{};
  std::optional<std::size_t> state{};  ///< Or what happens in an event.
  bool repeats_states = false;         ///< Its events say how a machine is, whether or not that is a change.
  std::optional<Seconds> unit{};
};

}  // namespace weft
