#include "report/html/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/html/canvas.hpp"
#include "report/html/ticks.hpp"

namespace weft {
namespace {

using Style = Trace::Style;
using Place = Canvas::Place;

// In pixels.
constexpr double chart_height = 250;
constexpr double top_row = 11;
constexpr double text_line = 16;

/// More would hide each other, and are drawn as dots.
constexpr std::size_t most_markers = 60;
constexpr std::size_t most_categories_named = 40;

std::string colour_attribute(const Trace& trace) {
  return fmt::format(R"(style="--colour: {}")", trace.colour ? palette.at(*trace.colour % palette.size()) : "#555555");
}

std::string line_attributes(const Trace& trace) {
  constexpr std::array dashes{"none", "6 4", "2 3", "8 3 2 3", "12 4"};
  return fmt::format(R"(class="line" stroke-dasharray="{}")", dashes.at(trace.pattern % dashes.size()));
}

std::string bar_attributes(const Trace& trace) {
  return fmt::format(R"(class="bar" opacity="{:.2f}")", trace.opacity());
}

bool has_line(const Trace& trace) {
  return trace.style == Style::line || trace.style == Style::joined_markers || trace.style == Style::steps ||
         trace.style == Style::bound;
}

/// Empty if it has no marker.
std::string shape_of(const Trace& trace) {
  if (trace.has_intervals()) return fmt::format("mark-{}", trace.marker.value_or(trace.pattern) % marker_shapes);
  if (trace.is_at_top()) return trace.style == Style::saturated ? "mark-saturated" : "mark-deadlocked";
  return trace.style == Style::highlight ? "mark-ring" : "";
}

bool is_in_view(Place at) { return at.x >= 0 && at.x <= 1 && at.y >= 0 && at.y <= 1; }

double width_of(std::size_t letters) { return letter_width * static_cast<double>(letters); }

class Chart {
 public:
  explicit Chart(const Plot& plot) : Chart(plot, fitted_axes(plot)) {}

  std::string html() {
    canvas_.begin_series(R"(class="axes")");
    if (const auto band = plot_->band) {
      canvas_.path(Canvas::rectangle({0, y_.place_of(-*band)}, {1, y_.place_of(*band)}), R"(class="band")");
      canvas_.path(level_line(y_.place_of(0)), R"(class="frame")");
    }
    const std::string y_name = plot_->has_bars() ? name_rows() : draw_y_axis();
    const std::string x_name = x_.has_categories() ? name_columns() : draw_x_axis();
    canvas_.path(level_line(0) + upright_line(0), R"(class="frame")");
    for (const Trace& trace : plot_->traces) draw(trace);
    room_.top += top_row * static_cast<double>(plot_->rows_at_top());
    return fmt::format(R"(<div class="y-name">{}</div>{}<div class="x-name">{}</div>{})", xml_escaped(y_name),
                       canvas_.html(room_, fmt::format("height: {:.0f}px", height_), plot_->caption),
                       xml_escaped(x_name), legend());
  }

 private:
  Chart(const Plot& plot, std::pair<FittedAxis, FittedAxis> axes)
      : plot_(&plot), x_(std::move(axes.first)), y_(std::move(axes.second)) {}

  static std::string level_line(Ratio y) { return Canvas::step("M", {0, y}) + Canvas::step("L", {1, y}); }
  static std::string upright_line(Ratio x) { return Canvas::step("M", {x, 0}) + Canvas::step("L", {x, 1}); }

  // These four return the name of the axis.

  std::string draw_x_axis() {
    const Ticks axis = ticks_across(x_);
    for (const auto& [place, text] : axis.ticks) {
      canvas_.path(upright_line(place), R"(class="grid")");
      canvas_.text({place, 0}, text, "middle", 0, -14);
    }
    room_.bottom += text_line + 4;
    room_.left = std::max(room_.left, 22.0);
    return axis.name;
  }

  std::string draw_y_axis() {
    const Ticks axis = ticks_upwards(y_);
    for (const auto& [place, text] : axis.ticks) {
      canvas_.path(level_line(place), R"(class="grid")");
      canvas_.text({0, place}, text, "end", -6, 0);
    }
    room_.left = width_of(axis.longest_text()) + 12;
    return axis.name;
  }

  /// Each name is broken at its spaces.
  std::string name_columns() {
    const std::vector<std::string>& names = plot_->x.categories;
    const std::size_t stride = 1 + (names.size() - 1) / most_categories_named;
    std::size_t widest = 0;
    std::size_t most_lines = 0;
    for (std::size_t i = 0; i < names.size(); i += stride) {
      const std::vector<std::string> lines = wrapped(shortened(names[i]), 10);
      for (std::size_t line = 0; line < lines.size(); ++line) {
        canvas_.text({x_.place_of(static_cast<double>(i)), 0}, lines[line], "middle", 0,
                     -14 - text_line * static_cast<double>(line));
        widest = std::max(widest, display_width(lines[line]));
      }
      most_lines = std::max(most_lines, lines.size());
    }
    room_.bottom += text_line * static_cast<double>(most_lines) + 4;
    room_.least_width = width_of(widest + 1) * (static_cast<double>(names.size()) + 0.2) / static_cast<double>(stride);
    return plot_->x.label;
  }

  /// A short name stands to the left of its bars, and a long one above them.
  std::string name_rows() {
    const std::vector<std::string>& names = plot_->y.categories;
    std::size_t longest = 0;
    for (const std::string& name : names) longest = std::max(longest, display_width(shortened(name)));
    const bool is_above = longest > 10;
    const double bars = std::max(text_line, 7 / plot_->traces.front().thickness);
    const double row = is_above ? bars + text_line : bars;
    bars_share_ = bars / row;
    height_ = row * (static_cast<double>(names.size()) + 0.2);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const Place at{0, y_.place_of(static_cast<double>(i))};
      canvas_.text(at, shortened(names[i]), is_above ? "start" : "end", is_above ? 4 : -6, is_above ? bars / 2 - 2 : 0);
    }
    (is_above ? room_.least_width : room_.left) = width_of(longest) + 10;
    return plot_->y.label;
  }

  void draw(const Trace& trace) {
    std::vector<std::size_t> entries;
    for (std::size_t i = 0; i < plot_->traces.size(); ++i)
      if (const std::string& label = plot_->traces[i].label;
          !label.empty() && (label == trace.label || std::ranges::find(trace.entries, label) != trace.entries.end()))
        entries.push_back(i);
    canvas_.begin_series(fmt::format(R"(class="series" {} data-name="{}" data-entries="{}")", colour_attribute(trace),
                                     xml_escaped(trace.name()), fmt::join(entries, " ")));
    if (trace.style == Style::bars) return draw_bars(trace);
    if (trace.has_band()) canvas_.path(band_of(trace), R"(class="band")");
    if (has_line(trace)) canvas_.path(line_of(trace), line_attributes(trace));
    draw_marks(trace);
  }

  void draw_bars(const Trace& trace) {
    const auto height_of = [&](double place, double row) {
      return y_.place_of(row - (1 - bars_share_) / 2 + (place - row) * bars_share_);
    };
    std::string bars;
    for (const auto& [place, span, note] : trace.points) {
      const Place low{x_.place_of(span.low), height_of(place - trace.thickness / 2, std::round(place))};
      const Place high{x_.place_of(span.high), height_of(place + trace.thickness / 2, std::round(place))};
      bars += Canvas::rectangle(low, high);
      const std::string from = span.low == 0 ? "" : x_.in_words(span.low) + " to ";
      canvas_.hint(low, high,
                   fmt::format("{}; {}: {}{}", y_.in_words(place), plot_->x.label, from, x_.in_words(span.high)));
    }
    canvas_.path(bars, bar_attributes(trace));
  }

  /// It breaks where a value is not finite.
  [[nodiscard]] std::string line_of(const Trace& trace) const {
    std::string steps;
    std::optional<Place> last;
    for (const Trace::Point& point : trace.points) {
      const Place at{x_.place_of(point.x), y_.place_of(point.y.value)};
      if (trace.style == Style::bound) {
        steps += upright_line(at.x);
      } else if (std::isfinite(at.y)) {
        if (last && trace.style == Style::steps) steps += Canvas::step("L", {at.x, last->y});
        steps += Canvas::step(last ? "L" : "M", at);
      }
      last = std::isfinite(at.y) ? std::optional(at) : std::nullopt;
    }
    return steps;
  }

  /// One piece between every two neighbours that have a band. One with no end runs to the edge.
  [[nodiscard]] std::string band_of(const Trace& trace) const {
    const auto corner = [&](const char* verb, double x, double y) {
      const Ratio place = y_.place_of(y);
      return Canvas::step(verb, {x_.place_of(x), std::isnan(place) ? 0 : std::clamp(place, 0.0, 1.0)});
    };
    std::string steps;
    for (std::size_t i = 1; i < trace.points.size(); ++i) {
      const Trace::Point& left = trace.points[i - 1];
      const Trace::Point& right = trace.points[i];
      if (left.y.low < left.y.high && right.y.low < right.y.high)
        steps += corner("M", left.x, left.y.low) + corner("L", right.x, right.y.low) +
                 corner("L", right.x, right.y.high) + corner("L", left.x, left.y.high) + 'Z';
    }
    return steps;
  }

  void draw_marks(const Trace& trace) {
    if (trace.style == Style::bound) return;
    const std::string shape = trace.points.size() <= most_markers ? shape_of(trace) : "";
    const double up = trace.is_at_top() ? top_row * (static_cast<double>(trace.pattern) + 0.7) : 0;
    // An interval with no end runs to the edge.
    const auto end_at = [&](double value, Ratio edge) {
      return std::isfinite(y_.place_of(value)) ? y_.place_of(value) : edge;
    };
    std::string dots;
    std::string intervals;
    for (const Trace::Point& point : trace.points) {
      const Place at{x_.place_of(point.x), trace.is_at_top() ? 1 : y_.place_of(point.y.value)};
      if (!is_in_view(at)) continue;
      canvas_.hint(at, at, hint_text(trace, point), up);
      if (trace.is_at_top() || !shape.empty())
        canvas_.mark(at, shape_of(trace), up);
      else if (trace.style != Style::steps)
        dots += Canvas::step("M", at) + "h.01";
      if (trace.has_intervals() && point.y.low < point.y.high)
        intervals +=
            Canvas::step("M", {at.x, end_at(point.y.low, 0)}) + Canvas::step("L", {at.x, end_at(point.y.high, 1)});
    }
    canvas_.path(intervals, R"(class="interval")");
    canvas_.path(dots, R"(class="dots")");
  }

  [[nodiscard]] std::string hint_text(const Trace& trace, const Trace::Point& point) const {
    const auto& [value, low, high] = point.y;
    std::string text = fmt::format("{}{}{}", plot_->x.label, plot_->x.label.empty() ? "" : ": ", x_.in_words(point.x));
    if (trace.has_y()) text += fmt::format("; {}: {}", plot_->y.label, y_.in_words(value));
    if (low < high)
      text += fmt::format(" ({} to {})", y_.in_words(low),
                          std::isinf(high) && trace.has_band() ? "saturated" : y_.in_words(high));
    return point.note.empty() ? text : text + "; " + point.note;
  }

  [[nodiscard]] std::string legend() const {
    std::string buttons;
    for (std::size_t i = 0; i < plot_->traces.size(); ++i)
      if (const Trace& trace = plot_->traces[i]; !trace.label.empty())
        buttons += fmt::format(R"(<button aria-pressed="true" data-entry="{}">{}<span>{}</span></button>)", i,
                               swatch_html(trace), xml_escaped(trace.label));
    return R"(<div class="legend">)" + buttons + "</div>";
  }

  const Plot* plot_;
  FittedAxis x_;
  FittedAxis y_;
  Canvas canvas_;
  Canvas::Room room_;
  double height_ = chart_height;
  Ratio bars_share_ = 1;  ///< Of a row's height. Its name may take the rest.
};

}  // namespace

std::string chart_html(const Plot& plot) { return Chart(plot).html(); }

std::string swatch_html(const Trace& trace) {
  std::string parts;
  if (trace.style == Style::bars) parts = fmt::format(R"(<path {} d="M3 2h20v10H3Z"/>)", bar_attributes(trace));
  if (has_line(trace))
    parts = fmt::format(R"(<path {} d="{}"/>)", line_attributes(trace),
                        trace.style == Style::bound ? "M13 0v14" : "M0 7h26");
  if (const std::string shape = shape_of(trace); !shape.empty())
    parts += fmt::format(R"(<use href="#{}" x="13" y="7"/>)", shape);
  return fmt::format(R"(<svg class="series swatch" {} aria-hidden="true">{}</svg>)", colour_attribute(trace), parts);
}

}  // namespace weft
