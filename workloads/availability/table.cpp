#include "workloads/availability/table.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "workloads/availability/columns.hpp"

namespace weft {
namespace {

constexpr std::string_view header_advice = "name the columns `machine`, `start`, `end` and, if there is one, `state`";

bool has_time(const Cells& row) {
  return std::ranges::any_of(row, [](const std::string& cell) { return parse_timestamp(cell).has_value(); });
}

Cells joined(Cells upper, const Cells& lower) {
  upper.resize(std::max(upper.size(), lower.size()));
  for (std::size_t cell = 0; cell < lower.size(); ++cell)
    if (!lower[cell].empty()) upper[cell] += ' ' + lower[cell];
  return upper;
}

/// Joins each date with a time of day that follows it, as a file with spaces between its cells parts them.
void join_dates(Cells& row) {
  for (std::size_t cell = 0; cell + 1 < row.size(); ++cell) {
    if (row[cell + 1].find(':') == std::string::npos || parse_number(row[cell])) continue;
    if (!parse_timestamp(row[cell] + ' ' + row[cell + 1])) continue;
    row[cell] += ' ' + row[cell + 1];
    row.erase(row.begin() + static_cast<std::ptrdiff_t>(cell) + 1);
  }
}

/// Watches the further columns of intervals that have no header, for another way in which the table could be read.
class FurtherColumns {
 public:
  explicit FurtherColumns(std::size_t width) : may_be_end_(width, true), may_be_state_(width, true), has_down_(width) {}

  void see(const Cells& row) {
    for (std::size_t cell = 3; cell < may_be_end_.size(); ++cell) {
      const std::string& text = cell < row.size() ? row[cell] : empty_;
      const auto end = parse_timestamp(text);
      const auto start = end ? parse_timestamp(row[cell - 1]) : std::nullopt;
      if (!start || start->is_date != end->is_date || start->day_first > end->day_first) may_be_end_[cell] = false;
      const std::optional<bool> is_up = is_up_value(text);
      if (!is_up) may_be_state_[cell] = false;
      if (is_up == false) has_down_[cell] = true;
    }
  }

  void check(const Path& file, std::optional<std::size_t> known_state) const {
    for (std::size_t cell = 3; cell < may_be_end_.size(); ++cell)
      if (cell != known_state && (may_be_end_[cell] || (may_be_state_[cell] && has_down_[cell])))
        refuse("{}: has no header, and column {} may be {}; add a first line to {}", file.string(), cell + 1,
               may_be_end_[cell] ? "an end" : "a state", header_advice);
  }

 private:
  std::string empty_;
  std::vector<bool> may_be_end_;
  std::vector<bool> may_be_state_;
  std::vector<bool> has_down_;
};

class TableReader {
 public:
  TableReader(const Path& file, Records& records) : file_(file), reader_(file), records_(&records) {}

  void read() {
    for (Cells row; reader_.next(row);) {
      if (row.size() > std::max<std::size_t>(header_.size(), 3)) join_dates(row);
      if (!columns_) find_columns(row);
      if (columns_ && row != header_) reader_.at_row([&] { add(row); });
    }
    if (!broken_row_.empty())
      refuse("{}: expected `time,add|remove,name` or `name,start,end`; is the line cut off?", broken_row_);
    if (further_) further_->check(file_, columns_->state);
  }

 private:
  /// The header is the last row without a time before the first row of data. What comes before it is a title.
  void find_columns(const Cells& row) {
    if (!has_time(row)) {
      if (row.size() < 3) {
        if (row.size() == 1) lone_cell_ = row[0];
        return;
      }
      above_header_ = header_.empty() ? reader_.comment_above() : header_;
      header_ = row;
      header_place_ = reader_.place();
      broken_row_.clear();
      return;
    }
    if (const Cells comment = reader_.comment_above(); header_.empty() && comment.size() >= row.size())
      columns_ = reader_.at_row([&] { return LogColumns::named_by(comment, row); });
    if (const Cells names = reader_.cells_in(lone_cell_); header_.empty() && !columns_ && names.size() == row.size())
      columns_ = reader_.at_row([&] { return LogColumns::named_by(names, row); });
    if (!header_.empty()) columns_ = read_at(header_place_, [&] { return LogColumns::named_by(header_, row); });
    if (!columns_ && !above_header_.empty())
      columns_ = read_at(header_place_, [&] { return LogColumns::named_by(joined(above_header_, header_), row); });
    if (!columns_) take_by_position(row);
    if (columns_ && columns_->unit) reader_.at_row([&] { records_->take_unit(*columns_->unit); });
    if (!columns_ && broken_row_.empty()) broken_row_ = reader_.place();
  }

  void take_by_position(const Cells& row) {
    columns_ = reader_.at_row([&] { return LogColumns::by_position(row); });
    // Events and dates show what they are, in whatever language the header is. Bare numbers do not.
    const bool is_evident = columns_ && (columns_->has_events() || !parse_number(row[1]));
    if (header_.size() >= row.size() && row.size() >= 3 && !is_evident)
      refuse("{}: weft does not understand the header {}; {}, or else `time`, `event` and `machine`", header_place_,
             row_in_words(header_), header_advice);
    if (columns_ && !columns_->has_events() && row.size() > 3) further_.emplace(row.size());
  }

  void add(const Cells& row) {
    const LogColumns& columns = *columns_;
    if (row.size() < columns.width() || row[columns.machine].empty())
      refuse("expected {}, got {}; is the line cut off?",
             columns.has_events() ? "a time, add or remove, and a name" : "a name, a start and an end",
             row_in_words(row));
    if (further_) further_->see(row);
    const std::optional<bool> is_up = columns.state ? is_up_value(row[*columns.state]) : true;
    if (!is_up)
      refuse("{}: expected add, remove, join, leave, up, down, 1 or 0, got {}",
             columns.has_events() ? "event" : "state", excerpt(row[*columns.state]));

    using Kind = Records::Kind;
    const auto either = [&](Kind if_up, Kind if_down) { return *is_up ? if_up : if_down; };
    const std::string& machine = row[columns.machine];
    const std::string start = columns.start.in(row);
    const std::size_t line = reader_.line_number();
    if (columns.end)
      records_->add_interval(machine, either(Kind::up, Kind::down), start, columns.end->in(row), line);
    else if (columns.duration)
      records_->add_lasting(machine, either(Kind::up, Kind::down), start, duration_in(row[*columns.duration]), line);
    else if (columns.repeats_states)
      records_->add_event(machine, either(Kind::seen_up, Kind::seen_down), start, line);
    else
      records_->add_event(machine, either(Kind::join, Kind::leave), start, line);
  }

  static double duration_in(const std::string& cell) {
    const std::optional<double> length = parse_number(cell);
    if (!length) refuse("duration: expected a number, got {}", excerpt(cell));
    return *length;
  }

  Path file_;
  CsvReader reader_;
  Records* records_;
  Cells header_;
  Cells above_header_;     ///< A header may take two rows, as where the second has the units.
  std::string lone_cell_;  ///< A title, or a header whose names are set apart in another way than the cells.
  std::string header_place_;
  std::optional<LogColumns> columns_;
  std::optional<FurtherColumns> further_;
  std::string broken_row_;  ///< The place of a row with a time in it, which is a title only if a header follows.
};

}  // namespace

void read_log_table(const Path& file, Records& records) { TableReader(file, records).read(); }

}  // namespace weft
