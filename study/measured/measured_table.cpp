#include "study/measured/measured_table.hpp"

#include "core/input_file.hpp"
#include "core/text.hpp"

namespace weft {
namespace {

/// A key, a metric, or the case.
struct MeasuredColumn {
  std::size_t index;
  Parameter declared;
  bool is_metric;
  std::string unit{};

  [[nodiscard]] bool lacks_unit(const std::string& cell) const {
    return is_metric && unit.empty() && declared.unit != Unit::none && declared.unit != Unit::ratio &&
           parse_number(cell);
  }
  [[nodiscard]] Value value_of(const std::string& cell) const {
    const bool is_bare = !unit.empty() && parse_number(cell);
    const std::string text = is_bare ? cell + ' ' + (unit.starts_with("1/") ? unit.substr(1) : unit) : cell;
    return read_at(declared.key, [&] { return declared.parse(text); });
  }
};

/// A key goes before a metric of its name.
std::optional<MeasuredColumn> column_called(std::string_view name, std::size_t index, const System& system) {
  const auto is_called = [&](const std::string& known) {
    return same_name(replaced(known, ".", "_"), replaced(name, ".", "_"));
  };
  if (is_called(case_key)) return MeasuredColumn{index, {.key = case_key, .kind = Kind::text}, false};
  for (const Parameter& parameter : system.parameters)
    if (is_called(parameter.key) && (parameter.is_numeric() || parameter.kind == Kind::choice))
      return MeasuredColumn{index, parameter, false};
  for (const Metric& metric : system.description.metrics)
    if (is_called(metric.name)) return MeasuredColumn{index, {.key = metric.name, .unit = metric.unit}, true};
  return {};
}

/// Its name may end in a unit, as `latency (us)` and `latency_us` do.
std::optional<MeasuredColumn> column_of(const ColumnNames& names, std::size_t index, const System& system) {
  const std::string_view name = trimmed(names.name(index));
  if (auto column = column_called(name, index, system)) return column;
  const std::size_t bracket = name.find_first_of("([");
  const std::size_t cut = bracket != std::string_view::npos ? bracket : name.find_last_of("_ ");
  if (cut == std::string_view::npos) return {};
  const std::string_view unit = trimmed(name.substr(cut + 1, name.find_first_of(")]", cut) - cut - 1));
  auto column = column_called(trimmed(name.substr(0, cut)), index, system);
  if (!column || (bracket == std::string_view::npos && !is_unit(unit))) return {};
  column->unit = unit;
  return column;
}

std::vector<MeasuredColumn> columns_in(const ColumnNames& names, const System& system) {
  std::vector<MeasuredColumn> columns;
  for (const std::size_t index : names.free_columns()) {
    if (const auto column = column_of(names, index, system)) {
      if (std::ranges::any_of(columns, [&](const auto& other) { return other.declared.key == column->declared.key; }))
        refuse("{} has two columns", column->declared.key);
      columns.push_back(*column);
    } else if (!names.is_label(index) && !is_one_of(names.name(index), {"point", "run", "date", "repeat", "trial"})) {
      std::vector<std::string> known = keys_of(system.parameters);
      for (const Metric& metric : system.description.metrics) known.push_back(metric.name);
      const std::string_view name = names.name(index);
      refuse("{} is no key and no metric; {}", excerpt(name),
             suggestion(trimmed(name.substr(0, name.find_first_of("(["))), known));
    }
  }
  return columns;
}

}  // namespace

void read_measured_table(const Path& file, const System& system, MeasuredRows& found) {
  const auto is_header = [&](const ColumnNames& names) {
    return std::ranges::any_of(names.free_columns(), [&](std::size_t index) {
      const auto column = column_of(names, index, system);
      return column && column->is_metric;
    });
  };
  const std::string expected = fmt::format("keys and metrics, such as {} and {}, or a log of nccl-tests or OSU",
                                           system.description.load, system.description.metrics.front().name);
  InputTable table(file,
                   {expected, is_header, [](const Cells& row) { return row.size() > 1 && parse_number(row.back()); }});
  if (!table.has_header()) refuse("{}: has no header; expected the columns {}", table.place(), expected);
  std::vector<MeasuredColumn> columns;
  table.read_header([&](const ColumnNames& names) { columns = columns_in(names, system); });
  table.for_each_row(0, [&](const Cells& cells) {
    MeasuredRow row{{}, {}, table.place()};
    for (const MeasuredColumn& column : columns) {
      const std::string cell = csv_text(cells[column.index]);
      if (column.lacks_unit(cell) && found.bare_number.empty())
        found.bare_number = row.place + ": " + column.declared.key;
      if (!column.is_metric)
        row.keys.emplace_back(column.declared.key, column.value_of(cell));
      else if (!cell.empty() && !is_one_of(cell, {"nan", "na", "n/a", "-"}))
        row.values.push_back({column.declared.key, std::get<double>(column.value_of(cell))});
    }
    if (!row.values.empty()) found.rows.push_back(std::move(row));
  });
}

}  // namespace weft
