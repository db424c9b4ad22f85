#include "report/gnuplot/plot_data.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace weft {
namespace {

using Style = Trace::Style;
using Words = std::vector<std::string>;

std::string joined(Words parts) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "; "));
}

/// An axis of categories has their numbers, and each row's comment has the name.
std::string column_of(const FittedAxis& axis) {
  if (!axis.has_categories()) return axis.label();
  return axis.label().empty() ? "position" : "position of " + axis.label();
}

std::string category_at(const FittedAxis& axis, double position) {
  return axis.has_categories() ? axis.in_words(position) : "";
}

Words columns_of(const Trace& trace, const FittedAxis& x, const FittedAxis& y) {
  if (trace.style == Style::bars) return {column_of(y), "from " + x.label(), "to " + x.label()};
  if (!trace.has_y()) return {column_of(x)};
  if (!trace.has_intervals() && !trace.has_band()) return {column_of(x), y.label()};
  return {column_of(x), y.label(), "low " + y.label(), "high " + y.label()};
}

std::string row_of(const Trace& trace, const Trace::Point& point, const FittedAxis& x, const FittedAxis& y) {
  const auto& [value, low, high] = point.y;
  if (trace.style == Style::bars) return data_row({point.x, x.scaled(low), x.scaled(high)}, category_at(y, point.x));
  std::vector numbers{x.scaled(point.x)};
  if (trace.has_y()) numbers.push_back(y.scaled(value));
  if (trace.has_intervals() || trace.has_band()) numbers.insert(numbers.end(), {y.scaled(low), y.scaled(high)});
  return data_row(numbers, joined({category_at(x, point.x), point.note}));
}

}  // namespace

std::string block_heading(const std::string& name, const Words& columns) {
  Words plain;
  for (const std::string& column : columns) plain.push_back(one_line(column));
  return fmt::format("# {}\n# {}\n", one_line(name), fmt::join(plain, "\t"));
}

std::string data_row(const std::vector<double>& numbers, const std::string& comment) {
  return fmt::format("{:.9g}{}\n", fmt::join(numbers, "\t"), comment.empty() ? "" : "\t# " + one_line(comment));
}

std::string data_block(const Trace& trace, const FittedAxis& x, const FittedAxis& y) {
  std::string text = block_heading(trace.name(), columns_of(trace, x, y));
  for (const Trace::Point& point : trace.points) text += row_of(trace, point, x, y);
  return text + "\n\n";
}

std::string data_block(const Plot& plot, const FittedAxis& x, const FittedAxis& y) {
  std::string text = block_heading(plot.name, {column_of(x), column_of(y), "error (%)"});
  for (const Cell& cell : plot.cells) {
    const auto column = static_cast<double>(cell.column);
    const auto row = static_cast<double>(cell.row);
    text += data_row({column, row, 100 * cell.error}, joined({x.in_words(column), y.in_words(row)}));
  }
  return text;
}

}  // namespace weft
