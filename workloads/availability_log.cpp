#include "workloads/availability_log.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <boost/algorithm/string/split.hpp>
#include <fmt/ranges.h>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "workloads/timestamps.hpp"

namespace weft {
namespace {

constexpr std::size_t largest_file = 500'000'000;

enum class Change { join, leave, interval };

struct Record {
  Change change;
  Timestamp start;
  Timestamp end;
  std::size_t line;
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view known) { return same_name(known, trimmed(word)); });
}

std::optional<Change> change_in(std::string_view word) {
  if (is_one_of(word, {"add", "join", "up"})) return Change::join;
  if (is_one_of(word, {"remove", "leave", "down"})) return Change::leave;
  return {};
}

/// A file's records by machine, and the sessions that they make.
class Records {
 public:
  explicit Records(const Path& file) : file_(file.string()) {}

  void add(const std::string& machine, Change change, std::string_view start, std::string_view end, std::size_t line) {
    const Timestamp first = timeline_.add(start, line);
    machines_[machine].push_back({change, first, change == Change::interval ? timeline_.add(end, line) : first, line});
  }

  AvailabilityLog log(Seconds unit) {
    timeline_.check_order(file_);
    double first = infinity;
    double last = -infinity;
    std::vector<Session> sessions;
    for (auto& [machine, records] : machines_) {
      std::ranges::stable_sort(records, {},
                               [&](const Record& record) { return std::pair(start(record), record.change); });
      first = std::min(first, start(records.front()));
      for (const Record& record : records) last = std::max(last, timeline_.value(record.end));
      std::ranges::copy(
          records.front().change == Change::interval ? merged(machine, records) : paired(machine, records),
          std::back_inserter(sessions));
    }
    const Seconds scale = timeline_.has_dates() ? 1 : unit;
    if (machines_.empty())
      refuse("{}: has no row such as `time,add,name` or `name,start,end`, nor `host count up down …`", file_);
    // Spreadsheets count days since 1900.
    if (unit == 1 && first > 35'000 && last < 60'000 && last - first < 2000 && std::fmod(last - first, 1) != 0)
      refuse("{}: times from {} to {} look like a spreadsheet's dates; set `trace_unit: 1 d`, or start seconds from 0",
             file_, first, last);
    const Seconds span = (last - first) * scale;
    if (span <= 0 || span >= 1e15)
      refuse("{}: spans {}, and must span above 0 and under 1e15 s", file_, format_quantity(span, Unit::seconds));
    for (Session& session : sessions) session = {(session.start - first) * scale, (session.end - first) * scale};
    return {std::move(sessions), span};
  }

 private:
  [[nodiscard]] double start(const Record& record) const { return timeline_.value(record.start); }

  [[nodiscard]] std::vector<Session> merged(const std::string& machine, const std::vector<Record>& intervals) const {
    std::vector<Session> sessions;
    for (const Record& record : intervals) {
      const double end = timeline_.value(record.end);
      if (end < start(record)) refuse("{}:{}: end: {} ends before its start", file_, record.line, excerpt(machine));
      if (sessions.empty() || start(record) > sessions.back().end) sessions.push_back({start(record), end});
      sessions.back().end = std::max(sessions.back().end, end);
    }
    return sessions;
  }

  /// A second join is either a repeat or the start of an overlapping session, as a second leave will show.
  [[nodiscard]] std::vector<Session> paired(const std::string& machine, const std::vector<Record>& events) const {
    std::vector<Session> sessions;
    std::size_t open = 0;
    double joined_again = -infinity;
    for (const Record& event : events) {
      if (event.change == Change::leave) {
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

  std::string file_;
  Timeline timeline_;
  std::map<std::string, std::vector<Record>> machines_;
};

Cells words_of(std::string_view line) {
  Cells words;
  boost::split(words, line.substr(0, line.find('#')),
               [](char c) { return std::string_view(" \t;,\"").find(c) != std::string_view::npos; });
  std::erase(words, "");
  return words;
}

bool is_whole_avt_line(const Cells& words) {
  return words.size() >= 2 && words.size() % 2 == 0 && words[1] == std::to_string(words.size() / 2 - 1);
}

bool is_avt(const Path& file) {
  if (same_name(file.extension().string(), ".avt")) return true;
  LineReader lines(file);
  std::size_t whole = 0;
  std::size_t others = 0;
  for (std::string_view line; whole + others < 20 && lines.next(line);)
    if (const Cells words = words_of(line); words.size() > 2)
      ++(is_whole_avt_line(words) && !change_in(words[2]) ? whole : others);
  return whole > others;
}

void read_avt(const Path& file, Records& records) {
  LineReader lines(file);
  bool started = false;
  for (std::string_view line; lines.next(line);) {
    const Cells words = words_of(line);
    read_at(lines.place(), [&] {
      started = started || (words.size() > 2 && parse_number(words[1]) && parse_number(words[2]));
      if (!started || words.empty()) return;
      if (!is_whole_avt_line(words))
        refuse("expected `host count` and then count pairs of times, got {} values after {}; is the line cut off?",
               words.size() - 1, excerpt(words[0]));
      for (std::size_t i = 2; i < words.size(); i += 2)
        records.add(words[0], Change::interval, words[i], words[i + 1], lines.line_number());
    });
  }
}

/// Which cell holds what. The last is the change in a file of events, and the end in one of intervals.
struct Layout {
  bool has_events;
  std::size_t name;
  std::size_t time;
  std::size_t last;
};

template <class Test>
std::size_t first_cell(const Cells& row, Test test) {
  return static_cast<std::size_t>(std::ranges::find_if(row, test) - row.begin());
}

std::optional<Layout> layout_in_header(const Cells& row) {
  // `start_time` and `Start (s)` count as `start`.
  const auto column = [&](std::initializer_list<std::string_view> names) {
    const std::size_t whole = first_cell(row, [&](const std::string& cell) { return is_one_of(cell, names); });
    return whole < row.size() ? whole
                              : first_cell(
                                    row,
                                    [&](const std::string& cell) {
                                      return is_one_of(cell.substr(0, cell.find_first_of(" _-([")), names);
                                    });
  };
  const std::size_t name = column({"name", "machine", "host", "hostname", "node", "instance", "peer", "id"});
  for (const Layout& layout :
       {Layout{false, name, column({"start", "from", "begin", "up", "join"}),
               column({"end", "to", "stop", "until", "down", "leave"})},
        Layout{true, name, column({"time", "timestamp", "date", "datetime", "when"}),
               column({"event", "action", "type", "change", "op", "operation", "state", "status"})}})
    if (std::max({layout.name, layout.time, layout.last}) < row.size()) return layout;
  return {};
}

bool is_time(const std::string& cell) { return parse_timestamp(cell).has_value(); }

std::optional<Layout> layout_in_data(const Cells& row) {
  if (row.size() < 3) return {};
  const std::size_t change = first_cell(row, [](const std::string& cell) { return change_in(cell).has_value(); });
  const std::size_t time = first_cell(row, is_time);
  if (change < 3 && time < 3) return Layout{true, 3 - change - time, time, change};
  if (is_time(row[1]) && is_time(row[2])) return Layout{false, 0, 1, 2};
  return {};
}

void add_row(const Cells& row, const Layout& layout, std::size_t line, Records& records) {
  if (row.size() <= std::max({layout.name, layout.time, layout.last}) || row[layout.name].empty())
    refuse("expected {}, got {}; is the line cut off?",
           layout.has_events ? "a time, add or remove, and a name" : "a name, a start and an end",
           excerpt(fmt::format("{}", fmt::join(row, ","))));
  const auto change = layout.has_events ? change_in(row[layout.last]) : Change::interval;
  if (!change) refuse("event: expected add, remove, join, leave, up or down, got {}", excerpt(row[layout.last]));
  records.add(row[layout.name], *change, row[layout.time], row[layout.last], line);
}

void read_csv(const Path& file, Records& records) {
  CsvReader reader(file);
  std::optional<Layout> layout;
  // A row with a time in it is a title only if a header follows.
  std::string broken_row;
  for (Cells row; reader.next(row);) {
    if (const auto header = layout ? std::nullopt : layout_in_header(row)) {
      layout = header;
      broken_row.clear();
      continue;
    }
    reader.at_row([&] {
      if (!layout) layout = layout_in_data(row);
      if (layout) return add_row(row, *layout, reader.line_number(), records);
      if (broken_row.empty() && std::ranges::any_of(row, is_time)) broken_row = reader.place();
    });
  }
  if (!broken_row.empty())
    refuse("{}: expected `time,add|remove,name` or `name,start,end`; is the line cut off?", broken_row);
}

}  // namespace

AvailabilityLog read_availability(const Path& file, Seconds unit) {
  check_size(file, largest_file);
  Records records(file);
  (is_avt(file) ? read_avt : read_csv)(file, records);
  return records.log(unit);
}

}  // namespace weft
