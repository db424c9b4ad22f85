#include "workloads/ranks/list_files.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "core/input_file.hpp"
#include "core/line_words.hpp"
#include "core/text.hpp"
#include "workloads/host_numbers.hpp"

namespace weft {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t most_messages = 100'000'000;
// The years 2001 and 2286.
constexpr Seconds earliest_unix_time = 1e9;
constexpr Seconds latest_unix_time = 1e10;

class ListBuilder {
 public:
  explicit ListBuilder(const std::vector<std::string>& names) : numbers_(names, most_ranks) {}

  /// A double would round a Unix time to a quarter of a microsecond.
  const MessageList::Entry& add(long double time, std::string_view from, std::string_view to, Bytes size) {
    if (list.entries.size() == most_messages) refuse("the messages pass the limit of {}", most_messages);
    if (time < 0 || size < 0) refuse("expected a {} of at least 0", time < 0 ? "time" : "size");
    if (time > latest_unix_time && std::isfinite(time))
      refuse("a time of {:.3g} s is past any Unix time; give its unit, as in `time (ns)`", time);
    if (list.entries.empty() && time >= earliest_unix_time && std::isfinite(time)) base_ = time;
    list.has_host_names = list.has_host_names || numbers_.named(from);
    const MessageList::Entry& entry = list.entries.emplace_back(
        MessageList::Entry{static_cast<Seconds>(time - base_), size, numbers_.number_of(from), numbers_.number_of(to),
                           static_cast<std::uint32_t>(list.entries.size())});
    list.ranks = std::max({list.ranks, entry.from + 1, entry.to + 1});
    return entry;
  }

  /// weft has one class of traffic.
  void expect_one_class(double priority) {
    if (priority_.value_or(priority) != priority)
      refuse("the flows differ in priority, which weft does not simulate; give them all one");
    priority_ = priority;
  }

  MessageList finish(const Path& file) {
    constexpr auto time = &MessageList::Entry::time;
    if (!std::ranges::is_sorted(list.entries, {}, time)) std::ranges::stable_sort(list.entries, {}, time);
    if (list.entries.empty() || list.entries.front().time == infinity)
      refuse("{}: has no message with a time", file.string());
    const Seconds first = list.entries.front().time;
    for (MessageList::Entry& entry : list.entries) {
      entry.time -= first;
      if (entry.time < infinity) list.last_time = entry.time;
    }
    if (base_ == 0)
      list.origin = first;
    else
      list.remarks.emplace_back("its times are Unix times, so they count from the first");
    return std::move(list);
  }

  MessageList list;

 private:
  HostNumbers numbers_;
  long double base_ = 0;
  std::optional<double> priority_;
};

// A table.

const QuantityWords time_words{"time",
                               Unit::seconds,
                               {"time", "start", "timestamp", "t", "ts", "birth", "seconds"},
                               {"end", "finish", "stop", "completion", "fct", "duration", "latency", "rtt", "gap",
                                "interval", "interarrival", "inter", "delta", "deadline"}};
const QuantityWords size_words{
    "size", Unit::bytes, {"size", "bytes", "length", "packets", "pkts"}, {"header", "mtu", "window"}};

bool is_header(ColumnNames names) {
  return names.take_ends() && QuantityColumn::take(names, time_words) && QuantityColumn::take(names, size_words);
}

bool is_data(const Cells& row) {
  const auto starts_as_number = [](std::string_view cell) { return cell.find_first_of("-.0123456789") == 0; };
  return row.size() >= 4 && starts_as_number(row[0]) && starts_as_number(row[3]);
}

/// With all the digits of a Unix time.
long double time_in(const std::string& cell, const QuantityColumn& column) {
  const Seconds time = column.value_of(cell);
  if (time < earliest_unix_time) return time;
  const std::string text = replaced(cell, ",", ".");
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  const auto factor = factor_of(trimmed(end).empty() ? column.unit : trimmed(end), Unit::seconds);
  return factor ? number * *factor : time;
}

void read_table(const ListSettings& settings, ListBuilder& builder) {
  InputTable table(settings.file, {"time, source, destination and size", is_header, is_data});
  std::pair<std::size_t, std::size_t> ends{1, 2};
  QuantityColumn time{0, time_words.name, time_words.kind};
  QuantityColumn size{3, size_words.name, size_words.kind};
  table.read_header([&](ColumnNames& names) {
    ends = names.take_ends().value();
    time = QuantityColumn::take(names, time_words).value();
    size = QuantityColumn::take(names, size_words).value();
    names.take_ignored(settings.ignored_columns);
    // What was measured of a message has no bearing on how it is sent.
    while (names.take({"end", "finish", "completion", "fct", "arrived", "acknowledged", "slowdown"})) continue;
    names.refuse_unused({"port", "sport", "dport", "tag", "protocol", "flow", "message"}, "ignore_columns");
  });
  if (settings.time_unit && !time.unit.empty())
    refuse("{}: gives its times in {}, so leave time_unit out", settings.file, excerpt(time.unit));
  if (!settings.time_unit) table.heed_titles(time);
  if (settings.time_unit) time.doubt.clear();
  table.heed_titles(size);
  table.for_each_row(4, [&](const Cells& row) {
    const std::string& start = row[time.index];
    builder.add(time_in(start, time) * (parse_number(start) ? settings.time_unit.value_or(1) : 1), row[ends.first],
                row[ends.second], size.value_of(row[size.index]));
  });
}

// The `flow.txt` of the RDMA ns-3: a count, and then rows of `source destination class [port] bytes seconds`.

bool is_ns3(const std::vector<std::string>& lines) {
  for (std::size_t at = 0; at + 1 < lines.size(); ++at) {
    const Words count = words_of(lines[at]);
    const Words flow = words_of(lines[at + 1]);
    if (count.size() == 1 && is_whole_number(count[0])) return flow.size() >= 5 && is_whole_number(flow[0]);
  }
  return false;
}

void read_ns3_flows(const Path& file, Seconds unit, ListBuilder& builder) {
  std::optional<std::size_t> count;
  std::size_t further_rows = 0;
  for_each_line(file, [&](std::string_view line, std::size_t /*number*/) {
    const Words all = words_of(line);
    LineWords words(all);
    if (!count && (all.size() != 1 || !is_whole_number(all[0]))) return expect_title(line);
    if (!count) {
      count = words.index("a count of flows", most_messages + 1);
      return;
    }
    if (builder.list.entries.size() == *count) {
      if (!all.empty() && is_whole_number(all[0])) ++further_rows;
      return;
    }
    const std::string_view from = words.word("a source");
    const std::string_view to = words.word("a destination");
    builder.expect_one_class(words.index("a class", 256));
    if (words.left() > 2) words.index("a port", 65'536);
    // An older list has a count of packets, a start and a stop in the last three places.
    if (words.left() == 2 && !is_whole_number(all[all.size() - 2]))
      refuse("expected a size in bytes, got {}", excerpt(all[all.size() - 2]));
    const Bytes size = words.amount("a size in bytes");
    builder.add(words.amount("a time") * unit, from, to, size);
    words.expect_end();
  });
  if (builder.list.entries.size() < count)
    refuse("{}: has {}, and its first line says {}", file.string(), count_of(builder.list.entries.size(), "flow"),
           *count);
  if (further_rows > 0)
    builder.list.remarks.push_back("as in ns-3, its first line's count leaves out " +
                                   count_of(further_rows, "further row"));
}

// htsim's `.cm`: counts, rows of `source->destination id 1 start 0 size 1000`, and triggers.

bool is_htsim(const std::vector<std::string>& lines) {
  return std::ranges::any_of(lines, [](const std::string& line) {
    const Words words = words_of(line);
    return words.size() == 2 && same_name(words[0], "Connections") && is_whole_number(words[1]);
  });
}

class ConnectionMatrix {
 public:
  ConnectionMatrix(ListBuilder& builder, std::optional<Seconds> unit) : builder_(&builder), unit_(unit) {}

  void read(std::string_view line) {
    const Words all = words_of(line);
    LineWords words(all);
    if (words.skip("Connections"))
      count_ = words.index("a count", most_messages + 1);
    else if (words.skip("Nodes") || words.skip("Triggers"))
      words.amount("a count");
    else if (words.skip("Failures"))
      words.integer("a count of failures, which go under failures.links,", 0, 0);
    else if (words.skip("trigger"))
      read_trigger(words);
    else if (!count_)
      return expect_title(line);
    else
      read_connection(words);
    words.expect_end();
  }

  void check() const {
    const MessageList& list = builder_->list;
    if (list.entries.size() != count_)
      refuse("has {}, and says {}", count_of(list.entries.size(), "connection"), count_.value_or(0));
    for (const auto& entry : list.triggers)
      if (!defined_.contains(entry.first)) refuse("has no line `trigger id {}`", entry.first);
  }

 private:
  /// Notes that the trigger is in use.
  std::uint32_t trigger_in(LineWords& words) {
    return builder_->list.triggers.try_emplace(words.index("a trigger's id", ~std::uint32_t{0})).first->first;
  }

  [[nodiscard]] Seconds start_in(LineWords& words) const {
    const double start = words.amount("a time");
    if (!unit_ && start >= 1e6)
      refuse("a start of {:.0f} could be in µs or ps, as htsim's programs differ; set time_unit to `1 us` or `1 ps`",
             start);
    return unit_ ? start * *unit_ : start / 1e6;
  }

  void read_trigger(LineWords& words) {
    if (!words.skip("id")) refuse("expected `trigger id N`");
    const std::uint32_t id = trigger_in(words);
    if (!defined_.insert(id).second) refuse("trigger {} is given twice", id);
    MessageList::Trigger& trigger = builder_->list.triggers[id];
    while (!words.is_at_end()) {
      if (words.skip("multishot"))
        trigger.starts_one_at_a_time = true;
      else if (words.skip("count"))
        trigger.arrivals = static_cast<std::size_t>(words.integer("a count", 1, most_messages));
      else if (!words.skip("oneshot") && !words.skip("barrier"))
        refuse("expected oneshot, multishot, barrier or count, got {}", excerpt(words.word("")));
    }
  }

  void read_connection(LineWords& words) {
    const std::string_view ends = words.word("a connection");
    const std::size_t arrow = ends.find("->");
    if (arrow == std::string_view::npos) refuse("expected `source->destination` or `trigger`, got {}", excerpt(ends));
    MessageList& list = builder_->list;
    Seconds time = infinity;
    Bytes size = 0;
    double priority = -1;
    std::optional<std::uint32_t> trigger;
    while (!words.is_at_end()) {
      if (words.skip("start"))
        time = start_in(words);
      else if (words.skip("size"))
        size = words.amount("a size in bytes");
      else if (words.skip("id"))
        words.amount("an id");
      else if (words.skip("prio"))
        priority = words.amount("a priority");
      else if (words.skip("trigger"))
        trigger = trigger_in(words);
      else if (words.skip("send_done_trigger") || words.skip("recv_done_trigger"))
        list.fired_by.emplace(list.entries.size(), trigger_in(words));
      else
        refuse("expected id, start, size, prio or a trigger, got {}", excerpt(words.word("")));
    }
    if ((time < infinity) == trigger.has_value()) refuse("expected either `start` or `trigger`");
    if (size == 0) refuse("expected a size above 0; without one, htsim sends without end");
    builder_->expect_one_class(priority);
    const MessageList::Entry& entry = builder_->add(time, ends.substr(0, arrow), ends.substr(arrow + 2), size);
    if (trigger) list.triggers[*trigger].messages.push_back(entry);
  }

  ListBuilder* builder_;
  std::optional<Seconds> unit_;
  std::optional<std::size_t> count_;
  std::set<std::uint32_t> defined_;
};

}  // namespace

MessageList read_message_list(const ListSettings& settings, const std::vector<std::string>& names) {
  const Path file = settings.file;
  ListBuilder builder(names);
  if (const std::vector<std::string> lines = first_lines(file); is_htsim(lines)) {
    ConnectionMatrix matrix(builder, settings.time_unit);
    for_each_line(file, [&](std::string_view line, std::size_t /*number*/) { matrix.read(line); });
    read_at(file.string(), [&] { matrix.check(); });
  } else if (is_ns3(lines)) {
    read_ns3_flows(file, settings.time_unit.value_or(1), builder);
  } else {
    read_table(settings, builder);
  }
  return builder.finish(file);
}

}  // namespace weft
