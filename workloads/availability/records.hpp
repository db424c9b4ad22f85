#pragma once

#include <map>

#include "workloads/availability/timestamps.hpp"
#include "workloads/availability_log.hpp"

namespace weft {

/// A log's records by machine, and the sessions that they make.
class Records {
 public:
  enum class Kind {
    join,
    leave,
    seen_up,    ///< A machine's state at one time, which may be the same as before.
    seen_down,  ///< The same.
    up,         ///< From a start to an end.
    down,       ///< The same.
  };

  Records(const Path& file, Seconds unit) : file_(file.string()), unit_(unit) {}

  /// The header names this unit. Refuses another than the user's.
  void take_unit(Seconds unit);

  void add_event(std::string_view machine, Kind kind, std::string_view time, std::size_t line);
  void add_interval(std::string_view machine, Kind kind, std::string_view start, std::string_view end,
                    std::size_t line);
  /// `length` is in the log's unit, also where the times are dates.
  void add_lasting(std::string_view machine, Kind kind, std::string_view start, double length, std::size_t line);

  [[nodiscard]] AvailabilityLog log();

 private:
  struct Record {
    Kind kind;
    Timestamp start;
    Timestamp end;
    std::size_t line;
  };
  using History = std::vector<Record>;

  [[nodiscard]] double start(const Record& record) const { return timeline_.value(record.start); }
  /// Refuses times for which nobody has named a unit, if they are hardly seconds.
  void check_seconds(double first, double last) const;
  [[nodiscard]] std::vector<Session> sessions_of(const std::string& machine, const History& history) const;
  [[nodiscard]] std::vector<Session> merged(const std::string& machine, const History& intervals) const;
  [[nodiscard]] std::vector<Session> paired(const std::string& machine, const History& events) const;
  [[nodiscard]] std::vector<Session> between_changes(const History& states) const;

  std::string file_;
  Seconds unit_;
  bool header_has_unit_ = false;
  Timeline timeline_;
  std::map<std::string, History> machines_;
};

}  // namespace weft
