#include "report/plot_script.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/gnuplot_text.hpp"
#include "report/plot_data.hpp"

namespace weft {
namespace {

using Style = Trace::Style;

// Okabe and Ito's colours, which colour-blind readers tell apart. Dashes and markers do the same in print.
constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999933"};
constexpr std::array dashes{"1", "(6,4)", "(2,3)", "(8,3,2,3)", "(12,4)"};
constexpr std::array markers{7, 4, 8, 12, 10, 6, 5, 13};

/// Where a trace's marks stand that have no value, as a share of the plot's height.
Ratio place_at_top(const Trace& trace) { return 0.97 - 0.045 * static_cast<double>(trace.pattern); }

std::string appearance(const Trace& trace) {
  const std::string colour =
      fmt::format("lc rgb '{}'", trace.colour ? colours.at(*trace.colour % colours.size()) : "#555555");
  const std::string dash = fmt::format("lw 1.8 dt {}", dashes.at(trace.pattern % dashes.size()));
  const int shape = markers.at(trace.marker.value_or(trace.pattern) % markers.size());
  const std::string marker = fmt::format("pt {} ps 0.9", shape);
  switch (trace.style) {
    case Style::markers: return fmt::format("with yerrorbars {} {}", marker, colour);
    // A lone point of a line would not show without its small marker.
    case Style::line:
      return fmt::format("with linespoints {} pt {} ps {} {}", dash, trace.marker ? shape : 1,
                         trace.points.size() > 40 ? 0 : 0.5, colour);
    case Style::joined_markers: return fmt::format("with yerrorlines {} {} {}", dash, marker, colour);
    case Style::steps: return fmt::format("with steps lw 1.2 {}", colour);
    case Style::saturated: return fmt::format("with points pt 9 ps 1 {}", colour);
    case Style::deadlocked: return fmt::format("with points pt 2 ps 1 lw 2 {}", colour);
    case Style::highlight: return fmt::format("with points pt 6 ps 2.2 lw 1.5 {}", colour);
    case Style::bound: return fmt::format("with vectors nohead {} {}", dash, colour);
    case Style::bars: break;
  }
  return fmt::format("with boxxyerror fs solid 0.85 noborder {}", colour);
}

/// What gnuplot makes of the columns of the trace's block.
std::string columns_used(const Trace& trace, const FittedAxis& y) {
  if (trace.is_at_top()) return fmt::format("1:({:.9g})", y.scaled_at(place_at_top(trace)));
  if (trace.style == Style::bound)
    return fmt::format("1:({:.9g}):(0):({:.9g})", y.scaled_at(0), y.scaled_at(1) - y.scaled_at(0));
  if (trace.style == Style::bars) return fmt::format("3:1:2:3:($1-{0:.9g}):($1+{0:.9g})", trace.thickness / 2);
  // An interval with no end runs to the plot's edge, and a line breaks where its model is saturated.
  if (trace.has_intervals())
    return fmt::format("1:2:(finite($3,{:.9g})):(finite($4,{:.9g}))", y.scaled_at(0), y.scaled_at(1));
  return "1:(finite($2,NaN))";
}

bool has_data(const Trace& trace) {
  return std::ranges::any_of(trace.points, [&](const Trace::Point& point) { return std::isfinite(point.y.value); });
}

std::string heat_map(const Plot& plot) {
  const double full = 400 * plot.band.value();
  std::size_t widest_label = 0;
  for (const std::string& row : plot.y.categories) widest_label = std::max(widest_label, display_width(shortened(row)));
  const bool has_room = widest_label + 4 * plot.x.categories.size() <= size_of(plot).letters_per_line - 14 &&
                        plot.y.categories.size() <= most_rows_named;
  return fmt::format(
      "unset grid\nunset key\nset palette defined (-1 '#56B4E9', 0 '#f7f7f7', 1 '#E69F00')\nset cbrange [{0}:{1}]\nset "
      "cblabel 'error (%)'\n"
      "label(e) = abs(e) > 1e308 ? 'sat' : sprintf(abs(e) < 10 ? '%+.1f' : '%+.0f', e)\n"
      "plot '{2}.dat' using 1:2:(0.49):(0.49):(finite($3,sgn($3)*{1})) with boxxyerror fs solid noborder fc "
      "palette{3}\n",
      -full, full, plot.name, has_room ? ", '' using 1:2:(label($3)) with labels font ',11'" : "");
}

std::string hint_text(const Plot& plot, const Trace& trace, const Trace::Point& point, const FittedAxis& x,
                      const FittedAxis& y) {
  const auto& [value, low, high] = point.y;
  std::string text = trace.name();
  if (!plot.x.label.empty()) text += fmt::format("; {}: {}", plot.x.label, x.in_words(point.x));
  if (trace.has_y()) text += fmt::format("; {}: {}", plot.y.label, y.in_words(value));
  if (low < high) text += fmt::format(" ({} to {})", y.in_words(low), y.in_words(high));
  return point.note.empty() ? text : text + "; " + point.note;
}

std::string cell_in_words(const Cell& cell) {
  if (std::isfinite(cell.error)) return fmt::format("error: {}%", format_number(100 * cell.error));
  return cell.error > 0 ? "only the model is saturated" : "only the simulation is saturated or deadlocked";
}

std::vector<Hint> hints_of(const Plot& plot, const FittedAxis& x, const FittedAxis& y) {
  std::vector<Hint> hints;
  for (const Trace& trace : plot.traces) {
    if (trace.style == Style::steps || trace.style == Style::bound || trace.style == Style::bars) continue;
    for (const Trace::Point& point : trace.points) {
      const Ratio across = x.place_of(point.x);
      const Ratio up = trace.is_at_top() ? place_at_top(trace) : y.place_of(point.y.value);
      const bool is_in_view = across >= 0 && across <= 1 && up >= 0 && up <= 1;
      if (is_in_view) hints.push_back({across, up, hint_text(plot, trace, point, x, y)});
    }
  }
  for (const Cell& cell : plot.cells) {
    const auto column = static_cast<double>(cell.column);
    const auto row = static_cast<double>(cell.row);
    hints.push_back(
        {x.place_of(column), y.place_of(row),
         fmt::format("{}; {}: {}; {}", y.in_words(row), plot.x.label, x.in_words(column), cell_in_words(cell))});
  }
  return hints;
}

}  // namespace

bool Plot::empty() const { return cells.empty() && picture.arrows.empty() && std::ranges::none_of(traces, has_data); }

PlotScript script_for(const Plot& plot) {
  const auto [x, y] = fitted_axes(plot);
  const PlotSize size = size_of(plot);
  PlotScript script{"", "", hints_of(plot, x, y)};
  std::vector<std::string> parts;
  std::size_t blocks = 0;
  std::size_t labels = 0;
  std::size_t longest_label = 0;
  for (const Trace& trace : plot.traces) {
    const std::string source =
        has_data(trace) ? fmt::format("'{}.dat' index {} using {}", plot.name, blocks, columns_used(trace, y))
                        : "keyentry";
    if (!trace.points.empty()) script.data += data_block(trace, x, y);
    blocks += trace.points.empty() ? 0U : 1U;
    if (has_data(trace) || !trace.label.empty())
      parts.push_back(fmt::format("{} {} title {}", source, appearance(trace), gnuplot_string(trace.label)));
    labels += trace.label.empty() ? 0U : 1U;
    longest_label = std::max(longest_label, display_width(trace.label));
  }
  const std::size_t legend_columns = std::clamp<std::size_t>(size.letters_per_line / (longest_label + 10), 1, 4);
  const std::size_t legend_lines = (labels + legend_columns - 1) / legend_columns;
  const std::size_t rows = std::min(plot.y.categories.size(), most_rows_named);
  script.commands = preamble(plot, std::max(size.plot_height, (rows + 4) * line_height) + line_height * legend_lines);
  script.commands += fmt::format(
      "set border 3 lc rgb '#555555'\nset tics nomirror out scale 0.5\n"
      "set grid lt 1 lw 0.5 lc rgb '#dddddd'\nset errorbars 0.6\nset pointintervalbox 0\n"
      "finite(value, otherwise) = abs(value) < 1e308 ? value : otherwise\n"
      "set key below height 1 Left reverse maxcolumns {} samplen 3 font ',13'\n{}{}",
      legend_columns, x.commands('x', size.letters_per_line), y.commands('y', size.letters_per_line));
  if (!plot.cells.empty()) {
    script.data = data_block(plot, x, y);
    script.commands += heat_map(plot) + "unset output\n";
    return script;
  }
  if (plot.band)
    script.commands += fmt::format(
        "set object rectangle from graph 0, first {} to graph 1, first {} behind fc rgb '#e6eef5' fs solid noborder\n"
        "set xzeroaxis lt 1 lc rgb '#555555'\n",
        y.scaled(-*plot.band), y.scaled(*plot.band));
  script.commands += fmt::format("plot {}\nunset output\n", fmt::join(parts, ", \\\n     "));
  return script;
}

}  // namespace weft
