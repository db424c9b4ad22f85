#include "report/plot_csv.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/csv.hpp"

namespace weft {
namespace {

std::string column_name(const PlotAxis& axis, std::string_view prefix = "") {
  const std::string name = fmt::format("{}{}", prefix, axis.label.empty() ? "item" : axis.label);
  return symbol(axis.unit).empty() || !axis.categories.empty() ? name : fmt::format("{} ({})", name, symbol(axis.unit));
}

std::string cell_at(const PlotAxis& axis, double place) {
  return axis.categories.empty() ? format_exact(place)
                                 : axis.categories.at(static_cast<std::size_t>(std::lround(place)));
}

std::string picture_csv(const Picture& picture) {
  std::string text = csv_line(picture.is_by_class() ? Cells{"class", "mean utilisation", "highest utilisation"}
                                                    : Cells{"channel", "utilisation"});
  for (const Picture::Arrow& arrow : picture.arrows) {
    Cells row{arrow.name, format_exact(arrow.utilisation)};
    if (picture.is_by_class()) row.push_back(format_exact(arrow.peak()));
    text += csv_line(row);
  }
  return text;
}

std::string map_csv(const Plot& plot) {
  std::string text = csv_line({"curve", column_name(plot.x), "error"});
  for (const auto& [column, row, error] : plot.cells)
    text += csv_line({plot.y.categories.at(row), plot.x.categories.at(column), format_exact(error)});
  return text;
}

std::string bars_csv(const Plot& plot) {
  std::string text =
      csv_line({"series", column_name(plot.y), column_name(plot.x, "from "), column_name(plot.x, "to ")});
  for (const Trace& trace : plot.traces)
    for (const Trace::Point& bar : trace.points)
      text += csv_line({trace.name(), cell_at(plot.y, bar.x), format_exact(bar.y.low), format_exact(bar.y.high)});
  return text;
}

}  // namespace

std::string plot_csv(const Plot& plot) {
  if (!plot.picture.arrows.empty()) return picture_csv(plot.picture);
  if (!plot.cells.empty()) return map_csv(plot);
  if (plot.has_bars()) return bars_csv(plot);
  std::string text = csv_line({"series", column_name(plot.x), column_name(plot.y), column_name(plot.y, "low "),
                               column_name(plot.y, "high "), "note"});
  for (const Trace& trace : plot.traces) {
    const auto if_any = [](bool has_it, double value) { return has_it ? format_exact(value) : ""; };
    const bool has_ends = trace.has_intervals() || trace.has_band();
    for (const auto& [x, y, note] : trace.points)
      text += csv_line({trace.name(), cell_at(plot.x, x), if_any(trace.has_y(), y.value), if_any(has_ends, y.low),
                        if_any(has_ends, y.high), note});
  }
  return text;
}

}  // namespace weft
