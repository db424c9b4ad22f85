#include "workloads/availability/records.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace weft {

void Records::take_unit(Seconds unit) {
  if (unit_ != 1 && std::abs(unit_ / unit - 1) > 1e-9)
    refuse("the header gives times in units of {}, and `trace_unit` is {}", format_quantity(unit, Unit::seconds),
           format_quantity(unit_, Unit::seconds));
  unit_ = unit;
  header_has_unit_ = true;
}

void Records::add_event(std::string_view machine, Kind kind, std::string_view time, std::size_t line) {
  const Timestamp stamp = timeline_.add(time, line);
  machines_[std::string(machine)].push_back({kind, stamp, stamp, line});
}

void Records::add_interval(std::string_view machine, Kind kind, std::string_view start, std::string_view end,
                           std::size_t line) {
  machines_[std::string(machine)].push_back({kind, timeline_.add(start, line), timeline_.add(end, line), line});
}

void Records::add_lasting(std::string_view machine, Kind kind, std::string_view start, double length,
                          std::size_t line) {
  const Timestamp first = timeline_.add(start, line);
  if (first.is_date) length *= unit_;
  const Timestamp last{first.day_first + length, first.month_first + length, first.is_date};
  machines_[std::string(machine)].push_back({kind, first, last, line});
}

AvailabilityLog Records::log() {
  if (machines_.empty())
    refuse("{}: has no row such as `time,add,name` or `name,start,end`, nor `host count up down …`", file_);
  timeline_.check_order(file_);
  double first = infinity;
  double last = -infinity;
  std::vector<Session> sessions;
  std::map<std::string, std::size_t> counts;
  for (auto& [machine, history] : machines_) {
    std::ranges::stable_sort(history, {}, [&](const Record& record) { return std::pair(start(record), record.kind); });
    first = std::min(first, start(history.front()));
    for (const Record& record : history) last = std::max(last, timeline_.value(record.end));
    const std::vector<Session> own = sessions_of(machine, history);
    sessions.insert(sessions.end(), own.begin(), own.end());
    counts[machine] = own.size();
  }
  if (sessions.empty()) refuse("{}: has no row in which a machine is up", file_);
  const Seconds scale = timeline_.has_dates() ? 1 : unit_;
  const Seconds span = (last - first) * scale;
  if (unit_ == 1 && !header_has_unit_ && !timeline_.has_dates()) check_seconds(first, last);
  if (span <= 0 || span >= 1e15)
    refuse("{}: spans {}, and must span above 0 and under 1e15 s", file_, format_quantity(span, Unit::seconds));
  for (Session& session : sessions) session = {(session.start - first) * scale, (session.end - first) * scale};
  return {std::move(sessions), span, machines_.size(), std::move(counts),
          timeline_.has_dates() ? std::nullopt : std::optional(unit_)};
}

void Records::check_seconds(double first, double last) const {
  const auto doubt = [&](const char* kind, const char* unit) {
    refuse(
        "{}: times from {} to {} look like {}, and as seconds the log would last {}; set `trace_unit: {}`, or write "
        "(s) in the header",
        file_, first, last, kind, format_quantity(last - first, Unit::seconds), unit);
  };
  // Spreadsheets count days since 1900.
  if (first > 35'000 && last < 60'000 && last - first < 2000 && std::fmod(last - first, 1) != 0)
    doubt("a spreadsheet's dates", "1 d");
  // As seconds, these would be after the year 5000.
  if (first > 1e17) doubt("nanoseconds since 1970", "1 ns");
  if (first > 1e14) doubt("microseconds since 1970", "1 us");
  if (first > 1e11) doubt("milliseconds since 1970", "1 ms");
}

std::vector<Session> Records::sessions_of(const std::string& machine, const History& history) const {
  switch (history.front().kind) {
    case Kind::join:
    case Kind::leave: return paired(machine, history);
    case Kind::seen_up:
    case Kind::seen_down: return between_changes(history);
    default: return merged(machine, history);
  }
}

std::vector<Session> Records::merged(const std::string& machine, const History& intervals) const {
  std::vector<Session> sessions;
  double down_until = -infinity;
  for (const Record& record : intervals) {
    const double end = timeline_.value(record.end);
    if (end < start(record)) refuse("{}:{}: end: {} ends before its start", file_, record.line, excerpt(machine));
    const double up_until = sessions.empty() ? -infinity : sessions.back().end;
    if (end > start(record) && start(record) < (record.kind == Kind::up ? down_until : up_until))
      refuse("{}:{}: {} is both up and down at the start of this row", file_, record.line, excerpt(machine));
    if (record.kind == Kind::down)
      down_until = std::max(down_until, end);
    else if (start(record) > up_until)
      sessions.push_back({start(record), end});
    else
      sessions.back().end = std::max(up_until, end);
  }
  return sessions;
}

// A second join is either a repeat or the start of an overlapping session, as a second leave will show.
std::vector<Session> Records::paired(const std::string& machine, const History& events) const {
  std::vector<Session> sessions;
  std::size_t open = 0;
  double joined_again = -infinity;
  for (const Record& event : events) {
    if (event.kind == Kind::leave) {
      if (open-- == 0) refuse("{}:{}: {} leaves, but has not joined", file_, event.line, excerpt(machine));
      if (std::exchange(joined_again, -infinity) != start(event)) sessions.back().end = start(event);
    } else if (sessions.empty() || sessions.back().end < start(event)) {
      sessions.push_back({start(event), infinity});
      open = 1;
    } else {
      if (start(event) > sessions.back().start) joined_again = start(event);
      ++open;
    }
  }
  return sessions;
}

std::vector<Session> Records::between_changes(const History& states) const {
  std::vector<Session> sessions;
  double last_seen_up = -infinity;
  for (const Record& state : states) {
    const bool was_up = !sessions.empty() && sessions.back().end == infinity;
    if (state.kind == Kind::seen_up) {
      if (!was_up) sessions.push_back({start(state), infinity});
      last_seen_up = start(state);
    } else if (was_up && (start(state) > last_seen_up || start(state) == sessions.back().start)) {
      // A machine that goes down and comes up in one instant stays up.
      sessions.back().end = start(state);
    }
  }
  return sessions;
}

}  // namespace weft
