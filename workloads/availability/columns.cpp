#include "workloads/availability/columns.hpp"

#include <map>

#include "core/column_names.hpp"
#include "core/text.hpp"
#include "workloads/availability/timestamps.hpp"

namespace weft {
namespace {

const Names machine_words{"name", "machine", "host",   "hostname", "node",   "nodename", "instance",
                          "peer", "server",  "worker", "computer", "client", "pc",       "vm"};
const Names start_words{"start", "from", "begin", "starttime", "started", "since"};
const Names end_words{"end", "to", "stop", "until", "endtime", "ended", "stopped", "till", "finish", "finished"};
// These may also name a state or something else, so they count only where none of those above is found.
const Names other_start_words{"up",     "join",    "joined", "login",     "logon",   "online",
                              "on",     "boot",    "first",  "arrive",    "arrival", "t0",
                              "launch", "created", "added",  "connected", "connect"};
const Names other_end_words{"down",       "leave",    "left",         "logout",    "logoff",    "offline",
                            "off",        "shutdown", "last",         "depart",    "departure", "t1",
                            "terminated", "removed",  "disconnected", "disconnect"};
const Names change_words{"event", "action", "type", "change", "op", "operation"};
const Names outage_words{"outage",   "failure", "fail",     "failed",     "fault",
                         "downtime", "repair",  "repaired", "unavailable"};

bool is_time(const std::string& cell) { return parse_timestamp(cell).has_value(); }

std::size_t first_cell(const Cells& row, bool (*test)(const std::string&)) {
  return static_cast<std::size_t>(std::ranges::find_if(row, test) - row.begin());
}

bool is_state(const std::string& cell) { return is_up_word(cell).has_value(); }

/// Reads the names of a header, with the first row under it at hand.
class Namer {
 public:
  Namer(const Cells& header, Cells first_row) : header_(header), row_(std::move(first_row)) {
    row_.resize(std::max(row_.size(), header.size()));
    // Why a session has ended says nothing of when, or of whether the machine was up in it.
    for (bool found = true; found;) found = header_.take({"reason", "cause"}).has_value();
  }

  std::optional<LogColumns> intervals() {
    LogColumns columns;
    auto start = take_time(start_words);
    columns.end = take_time(end_words);
    if (!start) start = take_time(other_start_words);
    if (!columns.end) columns.duration = header_.take({"duration", "length", "uptime", "lifetime"});
    if (columns.has_events()) columns.end = take_time(other_end_words);
    if (!start || columns.has_events()) return {};
    columns.start = *start;
    for (const std::size_t column : {start->cell, columns.end ? columns.end->cell : *columns.duration}) {
      if (names_outage(column))
        refuse("{}: the table lists outages, and weft needs the times for which machines are up",
               excerpt(header_.name(column)));
      take_unit(column, columns);
    }
    columns.state = take_state();
    return with_machine(columns);
  }

  std::optional<LogColumns> events() {
    LogColumns columns;
    const auto time = take_time({"time", "timestamp", "date", "datetime", "when", "ts", "t"});
    columns.state = take_state();
    if (!columns.state) columns.state = header_.take(change_words);
    if (!time || !columns.state) return {};
    columns.start = *time;
    columns.repeats_states = !header_.has_word(*columns.state, change_words) &&
                             !is_one_of(row_[*columns.state], {"add", "join", "added", "joined"});
    take_unit(time->cell, columns);
    return with_machine(columns);
  }

 private:
  std::optional<LogColumns::Time> take_time(Names words) {
    const auto first = header_.take(words);
    if (!first) return {};
    const auto is_time_of_day = [&](std::size_t column) {
      return row_[column].find(':') != std::string::npos && !is_time(row_[column]);
    };
    const auto other = header_.take_if([&](std::size_t column) {
      return header_.has_word(column, words) && is_time_of_day(column) != is_time_of_day(*first);
    });
    if (other && is_time_of_day(*first)) return LogColumns::Time{*other, first};
    return LogColumns::Time{*first, other};
  }

  std::optional<std::size_t> take_state() {
    if (const auto inverse = header_.take_exactly({"down", "is_down", "offline", "failed", "unavailable"}))
      refuse("{}: weft reads a column `state` of up and down, or of 1 and 0 with 1 for up",
             excerpt(header_.name(*inverse)));
    auto column = header_.take_if(
        [&](std::size_t each) { return is_state(row_[each]) && !is_one_of(header_.name(each), machine_words); });
    if (!column) column = header_.take({"state", "status"});
    if (!column) column = header_.take_exactly({"event_type"});
    if (column) return column;
    return header_.take_if([&](std::size_t each) {
      return is_up_value(row_[each]) && !header_.has_word(each, {"id"}) &&
             header_.has_word(each, {"up", "online", "available", "availability", "alive", "active", "type", "event"});
    });
  }

  [[nodiscard]] bool names_outage(std::size_t column) const {
    return header_.has_word(column, outage_words) ||
           (header_.has_word(column, {"down", "offline"}) &&
            header_.has_word(column, {"start", "from", "begin", "since", "end", "until", "duration"}));
  }

  void take_unit(std::size_t column, LogColumns& columns) const {
    static const std::map<std::string, Seconds> units{{"ns", 1e-9},
                                                      {"nanoseconds", 1e-9},
                                                      {"us", 1e-6},
                                                      {"µs", 1e-6},
                                                      {"microseconds", 1e-6},
                                                      {"ms", 1e-3},
                                                      {"millis", 1e-3},
                                                      {"msec", 1e-3},
                                                      {"milliseconds", 1e-3},
                                                      {"s", 1},
                                                      {"sec", 1},
                                                      {"secs", 1},
                                                      {"seconds", 1},
                                                      {"min", 60},
                                                      {"minutes", 60},
                                                      {"h", 3600},
                                                      {"hour", 3600},
                                                      {"hours", 3600},
                                                      {"d", 86400},
                                                      {"day", 86400},
                                                      {"days", 86400}};
    const auto found = units.find(header_.words(column).back());
    if (found == units.end() || !parse_number(row_[column])) return;
    if (columns.unit && *columns.unit != found->second)
      refuse("{}: has another unit than the start", excerpt(header_.name(column)));
    columns.unit = found->second;
  }

  std::optional<LogColumns> with_machine(LogColumns columns) {
    auto machine = header_.take_exactly(machine_words);
    if (!machine) machine = header_.take_if([&](std::size_t column) { return names_machine(column); });
    if (!machine) machine = header_.take_exactly({"id"});
    if (!machine && header_.free_columns().size() == 1) machine = header_.free_columns().front();
    if (!machine) return {};
    columns.machine = *machine;
    return columns;
  }

  [[nodiscard]] bool names_machine(std::size_t column) const {
    return header_.has_word(column, machine_words) && !header_.has_word(column, {"type", "count", "class", "group"});
  }

  ColumnNames header_;
  Cells row_;
};

}  // namespace

std::optional<bool> is_up_word(std::string_view word) {
  if (is_one_of(word, {"add", "join", "up", "online", "available", "added", "joined", "alive"})) return true;
  if (is_one_of(word, {"remove", "leave", "down", "offline", "unavailable", "removed", "left", "dead"})) return false;
  return {};
}

std::optional<bool> is_up_value(std::string_view cell) {
  if (is_one_of(cell, {"1", "1.0", "1,0", "true", "yes", "on", "running", "active"})) return true;
  if (is_one_of(cell, {"0", "0.0", "0,0", "false", "no", "off", "inactive"})) return false;
  return is_up_word(cell);
}

std::string LogColumns::Time::in(const Cells& row) const {
  return time_of_day ? row[cell] + ' ' + row[*time_of_day] : row[cell];
}

std::optional<LogColumns> LogColumns::named_by(const Cells& header, const Cells& first_row) {
  const std::optional<LogColumns> intervals = Namer(header, first_row).intervals();
  return intervals ? intervals : Namer(header, first_row).events();
}

std::optional<LogColumns> LogColumns::by_position(const Cells& row) {
  if (row.size() < 3) return {};
  const std::size_t change = first_cell(row, is_state);
  const std::size_t time = first_cell(row, is_time);
  if (change < 3 && time < 3) return LogColumns{.machine = 3 - change - time, .start = {time}, .state = change};
  if (!is_time(row[1]) || !is_time(row[2])) return {};
  return LogColumns{.start = {1}, .end = Time{2}, .state = change < row.size() ? std::optional(change) : std::nullopt};
}

std::size_t LogColumns::width() const {
  const Time last = end.value_or(start);
  return 1 + std::max({machine, start.cell, start.time_of_day.value_or(0), last.cell, last.time_of_day.value_or(0),
                       duration.value_or(0), state.value_or(0)});
}

}  // namespace weft
