#include "workloads/ranks/message_list.hpp"

#include <algorithm>
#include <cctype>

#include "core/column_names.hpp"
#include "core/text.hpp"
#include "workloads/ranks/host_numbers.hpp"

namespace weft {
namespace {

constexpr std::size_t most_messages = 100'000'000;

struct Columns {
  std::size_t time = 0;
  std::size_t from = 1;
  std::size_t to = 2;
  std::size_t size = 3;
  std::string time_unit{};
  std::string size_unit{};
  bool are_named = false;
};

bool starts_with_digit(std::string_view cell) {
  return !cell.empty() && (std::isdigit(static_cast<unsigned char>(cell[0])) != 0 || cell[0] == '.' || cell[0] == '-');
}

std::optional<Columns> named_in(const Cells& row) {
  ColumnNames names(row);
  const auto from = names.take({"source", "src", "from", "sender"});
  const auto to = names.take({"destination", "dst", "dest", "to", "receiver", "target"});
  const auto time = names.take({"time", "start", "timestamp", "t", "birth", "seconds"});
  const auto size = names.take({"size", "bytes", "length"});
  if (!from || !to || !time || !size) return {};
  return Columns{*time, *from, *to, *size, names.unit(*time, Unit::seconds), names.unit(*size, Unit::bytes), true};
}

/// Reads up to the first message, and leaves that in `row`.
Columns read_head(CsvReader& table, Cells& row) {
  std::optional<Columns> named;
  std::string unknown_header;
  while (table.next(row)) {
    if (named) return *named;
    named = named_in(row);
    if (named || row.size() < 4) continue;
    if (!starts_with_digit(row[0]) || !starts_with_digit(row[3]))
      unknown_header = table.place();
    else if (unknown_header.empty())
      return named_in(table.comment_above()).value_or(Columns{});
    else
      refuse("{}: expected the columns time, source, destination and size", unknown_header);
  }
  refuse("{}: has no row of time, source, destination and size", table.place());
}

/// A cell's own unit goes before its column's.
double amount_in(const std::string& cell, const std::string& column_unit, Unit unit) {
  const double value =
      parse_quantity(column_unit.empty() || !parse_number(cell) ? cell : cell + ' ' + column_unit, unit);
  if (value < 0) refuse("expected {} of at least 0, got {}", unit == Unit::bytes ? "a size" : "a time", excerpt(cell));
  return value;
}

class ListRun final : public Application {
 public:
  ListRun(const MessageList& list, std::vector<NodeId> hosts, double size_scale)
      : Application(std::move(hosts)), list_(&list), size_scale_(size_scale) {}

 private:
  void start() override { wake_at(list_->entries.front().time, 0); }
  void has_left(Token /*token*/, const CriticalPath& /*path*/) override {}
  void has_arrived(Token /*token*/, const CriticalPath& /*path*/) override {}
  void is_due(Token index, const CriticalPath& path) override {
    const MessageList::Entry& entry = list_->entries[index];
    send(entry.from, entry.to, entry.size * size_scale_, index, path);
    if (index + 1 < list_->entries.size()) wake_at(list_->entries[index + 1].time, index + 1);
  }

  const MessageList* list_;
  double size_scale_;
};

}  // namespace

MessageList read_message_list(const Path& file, const std::vector<std::string>& names) {
  const HostNumbers numbers(names);
  CsvReader table(file);
  Cells row;
  const Columns columns = read_head(table, row);
  const std::size_t needed = std::max({columns.time, columns.from, columns.to, columns.size}) + 1;
  MessageList list;
  do {
    table.at_row([&] {
      if (row.size() < needed || (row.size() > needed && !columns.are_named))
        refuse("expected time, source, destination and size, got {} values", row.size());
      if (list.entries.size() == most_messages) refuse("the messages pass the limit of {}", most_messages);
      const Rank from = numbers.number_of(row[columns.from], most_ranks);
      const Rank to = numbers.number_of(row[columns.to], most_ranks);
      list.entries.push_back({amount_in(row[columns.time], columns.time_unit, Unit::seconds),
                              amount_in(row[columns.size], columns.size_unit, Unit::bytes), from, to});
      list.ranks = std::max({list.ranks, from + 1, to + 1});
    });
  } while (table.next(row));
  if (!std::ranges::is_sorted(list.entries, {}, &MessageList::Entry::time))
    std::ranges::stable_sort(list.entries, {}, &MessageList::Entry::time);
  return list;
}

std::unique_ptr<Application> running(const MessageList& list, std::vector<NodeId> hosts, double size_scale) {
  return std::make_unique<ListRun>(list, std::move(hosts), size_scale);
}

}  // namespace weft
