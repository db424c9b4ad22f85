#include "workloads/event_file.hpp"

#include "core/input_file.hpp"
#include "core/text.hpp"
#include "workloads/availability_log.hpp"

namespace weft {
namespace {

const QuantityWords event_time{"time", Unit::seconds, {"time", "at", "t", "start", "timestamp", "when"}, {"end"}};
const Names element_words{"element", "link", "switch", "channel", "name", "host", "port", "device"};
const Names share_words{"share", "fraction", "factor"};

bool is_event_header(ColumnNames names) {
  return names.take(share_words) && QuantityColumn::take(names, event_time) && names.take(element_words);
}

bool is_event(const Cells& row) {
  const auto starts_as_number = [](std::string_view cell) { return cell.find_first_of("-.0123456789") == 0; };
  return row.size() == 3 && starts_as_number(row[0]) && !parse_number(row[1]) && starts_as_number(row[2]);
}

bool is_event_table(const Path& file) {
  constexpr std::size_t most_titles = 20;
  CsvReader reader(file);
  Cells row;
  for (bool has_header = false; reader.line_number() < most_titles && reader.next(row);) {
    if (is_event_header(ColumnNames(row))) return true;
    if (is_event(row)) return !has_header;
    has_header = row.size() == 3;
  }
  return false;
}

void read_event_table(const Path& file, Seconds unit, const std::string& ignored, const EventReader& take) {
  InputTable table(file, {"time, element and share", is_event_header, is_event});
  QuantityColumn time{0, event_time.name, event_time.kind};
  std::size_t element = 1;
  std::size_t share = 2;
  bool is_percentage = false;
  table.read_header([&](ColumnNames& names) {
    share = names.take(share_words).value();
    is_percentage = names.name(share).find('%') != std::string::npos;
    time = QuantityColumn::take(names, event_time).value();
    element = names.take(element_words).value();
    names.take_ignored(ignored);
    names.refuse_unused({"cause", "reason"}, "ignore_columns");
  });
  if (unit != 1 && !time.unit.empty())
    refuse("{}: gives its times in {}, so leave trace_unit out", file.string(), excerpt(time.unit));
  if (unit == 1) table.heed_titles(time);
  table.for_each_row(3, [&](const Cells& row) {
    const Seconds at = time.value_of(row[time.index]) * (parse_number(row[time.index]) ? unit : 1);
    if (at < 0) refuse("time: expected 0 or more, got {}", excerpt(row[time.index]));
    const Ratio part = read_at("share", [&] { return parse_quantity(row[share], Unit::ratio); }) /
                       (is_percentage && parse_number(row[share]) ? 100 : 1);
    if (part < 0 || part > 1) refuse("share: expected 0 to 1, or 0% to 100%, got {}", excerpt(row[share]));
    take(at, row[element], part);
  });
}

/// What is up at the log's end stays up.
void read_event_log(const Path& file, Seconds unit, const EventReader& take) {
  const AvailabilityLog log = read_availability(file, unit);
  auto session = log.sessions.begin();
  read_at(file.string(), [&] {
    for (const auto& [name, count] : log.session_counts) {
      if (count == 0 || session->start > 0) take(0, name, 0);
      for (std::size_t i = 0; i < count; ++i, ++session) {
        take(session->start, name, 1);
        if (session->end < log.span) take(session->end, name, 0);
      }
    }
  });
}

}  // namespace

void read_events(const Path& file, Seconds unit, const std::string& ignored_columns, const EventReader& take) {
  constexpr std::size_t largest_event_file = 50'000'000;
  check_size(file, largest_event_file);
  if (is_event_table(file)) return read_event_table(file, unit, ignored_columns, take);
  read_event_log(file, unit, take);
}

}  // namespace weft
