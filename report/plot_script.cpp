#include "report/plot_script.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/gnuplot_text.hpp"
#include "report/picture_script.hpp"

namespace weft {
namespace {

using Style = Trace::Style;

// Okabe and Ito's colours, which colour-blind readers tell apart. Dashes and markers do the same in print.
constexpr std::array colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999933"};
constexpr std::array dashes{"1", "(6,4)", "(2,3)", "(8,3,2,3)", "(12,4)"};
constexpr std::array markers{7, 4, 8, 12, 10, 6, 5, 13};

constexpr std::size_t most_hints = 1000;
constexpr std::size_t most_columns_named = 16;
constexpr std::size_t most_rows_named = 40;
/// Values that span more than this factor get a logarithmic axis.
constexpr double widest_linear_span = 30;

/// A long label would leave no room for the plot.
std::string shortened(const std::string& label) {
  return display_width(label) <= 50 ? label : std::string(trimmed(replaced(excerpt(label), "'", "")));
}

/// An axis with its range and its scale.
class FittedAxis {
 public:
  explicit FittedAxis(PlotAxis axis) : axis_(std::move(axis)) {
    if (axis_.range) std::tie(low_, high_) = *axis_.range;
  }

  void include(double value) {
    if (!std::isfinite(value) || axis_.range) return;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }

  void go_logarithmic_if_wide() { axis_.logarithmic = axis_.logarithmic || high_ > widest_linear_span * low_; }
  void start_at_zero() {
    if (!logarithmic()) include(0);
  }

  [[nodiscard]] bool logarithmic() const {
    return axis_.logarithmic && !axis_.stays_linear && low_ > 0 && axis_.categories.empty();
  }
  [[nodiscard]] double scaled(double value) const { return value / scale().factor; }

  /// From 0 at the lower end to 1 at the upper.
  [[nodiscard]] Ratio place_of(double value) const {
    const auto [low, high] = range();
    return logarithmic() ? std::log(scaled(value) / low) / std::log(high / low) : (scaled(value) - low) / (high - low);
  }
  [[nodiscard]] std::string in_words(double value) const {
    if (!axis_.categories.empty()) return axis_.categories.at(static_cast<std::size_t>(value));
    return axis_.unit == Unit::ratio ? format_number(100 * value) + '%' : format_quantity(value, axis_.unit);
  }

  /// The place of a mark near the upper end.
  [[nodiscard]] double near_top(std::size_t row) const {
    const auto [low, high] = range();
    const Ratio down = 0.03 + 0.045 * static_cast<double>(row);
    return logarithmic() ? high * std::pow(low / high, down) : std::lerp(high, low, down);
  }

  [[nodiscard]] std::string commands(char name, std::size_t letters_per_line) const {
    const std::string_view unit = scale().symbol;
    const auto [low, high] = range();
    std::string text =
        fmt::format("set {0}label {1}\nset {0}range [{2}:{3}]\n", name,
                    gnuplot_string(unit.empty() ? axis_.label : fmt::format("{} ({})", axis_.label, unit)), low, high);
    if (logarithmic()) {
      text += fmt::format("set logscale {0}\nset format {0} '%g'\n", name);
      if (high < 300 * low) text += fmt::format("set {}tics ({})\n", name, one_two_five(low, high));
    }
    if (axis_.categories.empty()) return text;
    std::vector<std::string> tics;
    // A tic's label is a format, in which % is special.
    const std::size_t step = 1 + (axis_.categories.size() - 1) / (name == 'x' ? most_columns_named : most_rows_named);
    for (std::size_t i = 0; i < axis_.categories.size(); i += step)
      tics.push_back(fmt::format("{} {}", gnuplot_string(replaced(shortened(axis_.categories[i]), "%", "%%")), i));
    const bool crowded =
        name == 'x' && fmt::format("{}", fmt::join(axis_.categories, "  ")).size() > letters_per_line - 14;
    return text + fmt::format("set {}tics ({}){}\n", name, fmt::join(tics, ", "), crowded ? " rotate by 30 right" : "");
  }

 private:
  [[nodiscard]] static std::string one_two_five(double low, double high) {
    std::vector<std::string> tics;
    for (auto power = static_cast<int>(std::floor(std::log10(low))); std::pow(10, power) <= high; ++power)
      for (const int digit : {1, 2, 5}) tics.push_back(fmt::format("{:g}", digit * std::pow(10, power)));
    return fmt::format("{}", fmt::join(tics, ", "));
  }

  [[nodiscard]] Scale scale() const {
    if (!axis_.categories.empty()) return {};
    if (axis_.unit == Unit::ratio) return logarithmic() ? Scale{} : Scale{"%", 0.01};
    if (axis_.unit == Unit::seconds && high_ > 36'000) return {"h", 3600};
    return scale_for(logarithmic() ? std::sqrt(low_ * high_) : std::max(-low_, high_) / 3, axis_.unit);
  }

  [[nodiscard]] std::pair<double, double> range() const {
    if (!axis_.categories.empty()) return {-0.6, static_cast<double>(axis_.categories.size()) - 0.4};
    if (low_ > high_) return {0, 1};
    const double low = scaled(low_);
    const double high = scaled(high_);
    if (axis_.range) return {low, high};
    if (logarithmic()) {
      const double margin = std::max(1.1, std::pow(high / low, 0.06));
      return {low / margin, high * margin};
    }
    const double margin = high > low ? 0.06 * (high - low) : std::max(0.1 * std::abs(high), high == 0 ? 1.0 : 0.0);
    return {low >= 0 ? std::max(0.0, low - margin) : low - margin, high + margin};
  }

  PlotAxis axis_;
  double low_ = infinity;
  double high_ = -infinity;
};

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
    case Style::bars: break;
  }
  return fmt::format("with boxxyerror fs solid 0.85 noborder {}", colour);
}

std::string data_block(const Trace& trace, const FittedAxis& x, const FittedAxis& y) {
  std::string text = fmt::format("# {}\n", one_line(trace.label));
  bool drawing = false;
  for (const auto& [at, value] : trace.points) {
    if (trace.is_at_top()) {
      text += fmt::format("{:.9g} {:.9g}\n", x.scaled(at), y.near_top(trace.pattern));
    } else if (trace.style == Style::bars) {
      text += fmt::format("{0:.9g} {1} {2:.9g} {0:.9g} {3} {4}\n", x.scaled(value.high), at, x.scaled(value.low),
                          at - trace.thickness / 2, at + trace.thickness / 2);
    } else if (std::isfinite(value.value)) {
      const auto end = [&](double bound) { return y.scaled(std::isfinite(bound) ? bound : value.value); };
      text += fmt::format("{:.9g} {:.9g} {:.9g} {:.9g}\n", x.scaled(at), y.scaled(value.value), end(value.low),
                          end(value.high));
    } else if (drawing) {
      text += '\n';
    }
    drawing = std::isfinite(value.value);
  }
  return std::string(trimmed(text)) + "\n\n\n";
}

bool has_data(const Trace& trace) {
  return std::ranges::any_of(trace.points, [&](const Trace::Point& point) { return std::isfinite(point.y.value); });
}

std::pair<FittedAxis, FittedAxis> fitted_axes(const Plot& plot) {
  FittedAxis x(plot.x);
  FittedAxis y(plot.y);
  for (const Trace& trace : plot.traces) {
    for (const auto& [at, value] : trace.points) {
      x.include(trace.style == Style::bars ? value.high : at);
      if (trace.style == Style::bars) x.include(value.low);
      if (!trace.is_at_top()) y.include(value.value);
    }
  }
  if (plot.band) {
    y.include(1.5 * *plot.band);
    y.include(-1.5 * *plot.band);
  } else if (plot.y.unit != Unit::ratio && !plot.from_zero) {
    y.go_logarithmic_if_wide();
  }
  if (plot.from_zero) y.start_at_zero();
  return {x, y};
}

std::string heat_map(const Plot& plot, PlotScript& script) {
  const double full = 400 * plot.band.value();
  for (const auto& [column, row, error] : plot.cells)
    script.data +=
        fmt::format("{} {} {:.6g} {}\n", column, row, std::clamp(100 * error, -full, full),
                    std::isinf(error) ? "sat" : fmt::format("{:+.{}f}", 100 * error, std::abs(error) < 0.1 ? 1 : 0));
  std::size_t widest_label = 0;
  for (const std::string& row : plot.y.categories) widest_label = std::max(widest_label, display_width(shortened(row)));
  const bool has_room = widest_label + 4 * plot.x.categories.size() <= size_of(plot).letters_per_line - 14 &&
                        plot.y.categories.size() <= most_rows_named;
  return fmt::format(
      "unset grid\nunset key\nset palette defined (-1 '#56B4E9', 0 '#f7f7f7', 1 '#E69F00')\nset cbrange [{}:{}]\nset "
      "cblabel 'error (%)'\n"
      "plot '{}.dat' using 1:2:(0.49):(0.49):3 with boxxyerror fs solid noborder fc palette{}\n",
      -full, full, plot.name, has_room ? ", '' using 1:2:(strcol(4)) with labels font ',11'" : "");
}

std::vector<PlotScript::Hint> hints_of(const Plot& plot, const FittedAxis& x, const FittedAxis& y) {
  std::vector<PlotScript::Hint> hints;
  for (const Trace& trace : plot.traces) {
    if (trace.style != Style::markers && trace.style != Style::line && trace.style != Style::joined_markers) continue;
    for (const auto& [at, value] : trace.points) {
      const Ratio across = x.place_of(at);
      const Ratio up = y.place_of(value.value);
      const bool is_in_view = across >= 0 && across <= 1 && up >= 0 && up <= 1;
      if (!is_in_view || hints.size() == most_hints) continue;
      std::string text =
          fmt::format("{}: {}; {}: {}", plot.x.label, x.in_words(at), plot.y.label, y.in_words(value.value));
      if (value.low < value.high) text += fmt::format(" ({} to {})", y.in_words(value.low), y.in_words(value.high));
      hints.push_back({across, up, text});
    }
  }
  return hints;
}

}  // namespace

bool Plot::empty() const { return cells.empty() && picture.arrows.empty() && std::ranges::none_of(traces, has_data); }

PlotScript script_for(const Plot& plot) {
  if (!plot.picture.arrows.empty()) return picture_script(plot);
  const auto [x, y] = fitted_axes(plot);
  const PlotSize size = size_of(plot);
  PlotScript script{"", "", hints_of(plot, x, y)};
  std::vector<std::string> parts;
  std::size_t blocks = 0;
  std::size_t labels = 0;
  std::size_t longest_label = 0;
  for (const Trace& trace : plot.traces) {
    const std::string source = has_data(trace) ? fmt::format("'{}.dat' index {}", plot.name, blocks++) : "keyentry";
    if (has_data(trace)) script.data += data_block(trace, x, y);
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
      "set key below height 1 Left reverse maxcolumns {} samplen 3 font ',13'\n{}{}",
      legend_columns, x.commands('x', size.letters_per_line), y.commands('y', size.letters_per_line));
  if (!plot.cells.empty()) {
    script.commands += heat_map(plot, script) + "unset output\n";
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
