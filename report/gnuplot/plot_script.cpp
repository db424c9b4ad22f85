#include "report/gnuplot/plot_script.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/gnuplot/gnuplot_text.hpp"
#include "report/gnuplot/plot_data.hpp"

namespace weft {
namespace {

using Style = Trace::Style;

constexpr std::array dashes{"1", "(6,4)", "(2,3)", "(8,3,2,3)", "(12,4)"};
constexpr std::array<int, marker_shapes> markers{7, 4, 8, 12, 10, 6, 5, 13};
constexpr std::size_t most_columns_named = 16;
constexpr std::size_t most_rows_named = 40;
/// Of one row of marks above the plot, in lines of text.
constexpr double top_row_height = 0.65;

std::string one_two_five(double low, double high) {
  std::vector<std::string> tics;
  for (auto power = static_cast<int>(std::floor(std::log10(low))); std::pow(10, power) <= high; ++power)
    for (const int digit : {1, 2, 5}) tics.push_back(fmt::format("{:g}", digit * std::pow(10, power)));
  return fmt::format("{}", fmt::join(tics, ", "));
}

/// Sets gnuplot's axis `x` or `y`.
std::string axis_commands(const FittedAxis& axis, char name, std::size_t letters_per_line) {
  const auto [low, high] = axis.range();
  std::string text =
      fmt::format("set {0}label {1}\nset {0}range [{2}:{3}]\n", name, gnuplot_string(axis.label()), low, high);
  if (axis.logarithmic()) {
    text += fmt::format("set logscale {0}\nset format {0} '%g'\n", name);
    if (high < 300 * low) text += fmt::format("set {}tics ({})\n", name, one_two_five(low, high));
  }
  const std::vector<std::string>& categories = axis.given().categories;
  if (categories.empty()) return text;
  std::vector<std::string> tics;
  // A tic's label is a format, in which % is special.
  const std::size_t step = 1 + (categories.size() - 1) / (name == 'x' ? most_columns_named : most_rows_named);
  for (std::size_t i = 0; i < categories.size(); i += step)
    tics.push_back(fmt::format("{} {}", gnuplot_string(replaced(shortened(categories[i]), "%", "%%")), i));
  const bool crowded = name == 'x' && fmt::format("{}", fmt::join(categories, "  ")).size() > letters_per_line - 14;
  return text + fmt::format("set {}tics ({}){}\n", name, fmt::join(tics, ", "), crowded ? " rotate by 30 right" : "");
}

std::string colour_of(const Trace& trace) {
  return fmt::format("lc rgb '{}'", trace.colour ? palette.at(*trace.colour % palette.size()) : "#555555");
}

std::string top_mark(const Trace& trace) {
  return (trace.style == Style::saturated ? "pt 9 ps 1 " : "pt 2 ps 1 lw 2 ") + colour_of(trace);
}

/// gnuplot plots no point outside of the axes, so the marks above them are labels.
std::string top_marks(const Plot& plot, const FittedAxis& x, double plot_height) {
  std::string text;
  for (const Trace& trace : plot.traces) {
    const Ratio up = 1 + (static_cast<double>(trace.pattern) + 0.7) * top_row_height * line_height / plot_height;
    for (const Trace::Point& point : trace.points)
      if (const Ratio across = x.place_of(point.x); trace.is_at_top() && across >= 0 && across <= 1)
        text += fmt::format("set label '' at first {:.9g}, graph {:.3f} point {}\n", x.scaled(point.x), up,
                            top_mark(trace));
  }
  return text;
}

std::string appearance(const Trace& trace) {
  const std::string colour = colour_of(trace);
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
    case Style::saturated:
    case Style::deadlocked: return "with points " + top_mark(trace);
    case Style::highlight: return fmt::format("with points pt 6 ps 2.2 lw 1.5 {}", colour);
    case Style::bound: return fmt::format("with vectors nohead {} {}", dash, colour);
    case Style::bars: break;
  }
  return fmt::format("with boxxyerror fs solid {:.2f} noborder {}", trace.opacity(), colour);
}

/// What gnuplot makes of the columns of the trace's block.
std::string columns_used(const Trace& trace, const FittedAxis& y) {
  if (trace.style == Style::bound)
    return fmt::format("1:({:.9g}):(0):({:.9g})", y.scaled_at(0), y.scaled_at(1) - y.scaled_at(0));
  if (trace.style == Style::bars) return fmt::format("3:1:2:3:($1-{0:.9g}):($1+{0:.9g})", trace.thickness / 2);
  // An interval with no end runs to the plot's edge, and a line breaks where its model is saturated.
  if (trace.has_intervals())
    return fmt::format("1:2:(finite($3,{:.9g})):(finite($4,{:.9g}))", y.scaled_at(0), y.scaled_at(1));
  return "1:(finite($2,NaN))";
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

}  // namespace

PlotScript script_for(const Plot& plot) {
  const auto [x, y] = fitted_axes(plot);
  const PlotSize size = size_of(plot);
  PlotScript script;
  std::vector<std::string> parts;
  std::size_t blocks = 0;
  std::size_t labels = 0;
  std::size_t longest_label = 0;
  for (const Trace& trace : plot.traces) {
    const std::string source =
        trace.has_data() && !trace.is_at_top()
            ? fmt::format("'{}.dat' index {} using {}", plot.name, blocks, columns_used(trace, y))
            : "keyentry";
    if (trace.has_band() && trace.has_data())
      parts.push_back(
          fmt::format("'{}.dat' index {} using 1:(finite($3,NaN)):(finite($4,{:.9g})) with filledcurves "
                      "fs transparent solid 0.15 noborder {} notitle",
                      plot.name, blocks, y.scaled_at(1), colour_of(trace)));
    if (!trace.points.empty()) script.data += data_block(trace, x, y);
    blocks += trace.points.empty() ? 0U : 1U;
    if (trace.has_data() || !trace.label.empty())
      parts.push_back(fmt::format("{} {} title {}", source, appearance(trace), gnuplot_string(trace.label)));
    labels += trace.label.empty() ? 0U : 1U;
    longest_label = std::max(longest_label, display_width(trace.label));
  }
  const std::size_t legend_columns = std::clamp<std::size_t>(size.letters_per_line / (longest_label + 10), 1, 4);
  const std::size_t legend_lines = (labels + legend_columns - 1) / legend_columns;
  const std::size_t rows = std::min(plot.y.categories.size(), most_rows_named);
  const std::size_t height = std::max(size.plot_height, (rows + 4) * line_height);
  script.commands =
      preamble(plot, height + line_height * legend_lines, top_row_height * static_cast<double>(plot.rows_at_top()));
  script.commands += top_marks(plot, x, static_cast<double>(height - 4 * line_height));
  script.commands += fmt::format(
      "set border 3 lc rgb '#555555'\nset tics nomirror out scale 0.5\n"
      "set grid lt 1 lw 0.5 lc rgb '#dddddd'\nset errorbars 0.6\nset pointintervalbox 0\n"
      "finite(value, otherwise) = abs(value) < 1e308 ? value : otherwise\n"
      "set key below height 1 Left reverse maxcolumns {} samplen 3 font ',13'\n{}{}",
      legend_columns, axis_commands(x, 'x', size.letters_per_line), axis_commands(y, 'y', size.letters_per_line));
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
  // gnuplot fails on a plot that has a legend and nothing to draw.
  if (std::ranges::all_of(parts, [](const std::string& part) { return part.starts_with("keyentry"); }))
    parts.emplace_back("NaN notitle");
  script.commands += fmt::format("plot {}\nunset output\n", fmt::join(parts, ", \\\n     "));
  return script;
}

}  // namespace weft
