#include "report/picture_script.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/gnuplot_text.hpp"
#include "report/plot_data.hpp"

namespace weft {
namespace {

using Position = Picture::Position;
using Arrow = Picture::Arrow;

constexpr int steps_per_curve = 8;
/// With more arrows, their heads would hide them.
constexpr std::size_t most_heads = 400;

/// An arrow bends to its right, so that the two ways over a link lie apart, and a long link clears the short ones.
Position along(const Arrow& arrow, Ratio share) {
  const double dx = arrow.to.x - arrow.from.x;
  const double dy = arrow.to.y - arrow.from.y;
  const double bend = 4 * share * (1 - share) / std::sqrt(std::max(1.0, std::hypot(dx, dy)));
  return {arrow.from.x + share * dx + bend * dy, arrow.from.y + share * dy - bend * dx};
}

std::string percent(Ratio share) { return format_number(100 * share, 2) + '%'; }

/// The part of the plane that is drawn.
struct Frame {
  Position low{infinity, infinity};
  Position high{-infinity, -infinity};

  void include(Position at, double side_margin) {
    constexpr double margin = 30;
    low = {std::min(low.x, at.x - margin - side_margin), std::min(low.y, at.y - margin)};
    high = {std::max(high.x, at.x + margin + side_margin), std::max(high.y, at.y + margin)};
  }
  /// Adds room, so that the height over the width lies within these limits and nothing need be stretched.
  void pad_to_shape(Ratio flattest, Ratio tallest) {
    const double sideways = std::max(0.0, height() / tallest - width()) / 2;
    const double upwards = std::max(0.0, width() * flattest - height()) / 2;
    low = {low.x - sideways, low.y - upwards};
    high = {high.x + sideways, high.y + upwards};
  }
  [[nodiscard]] double width() const { return high.x - low.x; }
  [[nodiscard]] double height() const { return high.y - low.y; }
};

std::string label(const std::string& text, Position at, std::string_view placing) {
  return fmt::format("set label {} at {:.0f},{:.0f} {} front font ',12'\n", gnuplot_string(text), at.x, at.y, placing);
}

bool ends_at_a_dot(const Picture& picture, const Arrow& arrow) {
  return std::ranges::find(picture.dots, arrow.to, &Picture::Dot::at) != picture.dots.end();
}

/// A class that slants would cross the labels of others. So it stands upright under its upper dot.
Arrow upright(const Picture& picture, Arrow arrow) {
  if (!ends_at_a_dot(picture, arrow)) return arrow;
  if (arrow.from.y < arrow.to.y) arrow.from.x = arrow.to.x;
  if (arrow.to.y < arrow.from.y) arrow.to.x = arrow.from.x;
  return arrow;
}

std::string dotted_line(Position from, Position to) {
  if (from == to) return "";
  return fmt::format("set arrow from {},{} to {},{} nohead dt 3 lc rgb '#1c2430'\n", from.x, from.y, to.x, to.y);
}

std::string class_labels(const Picture& picture) {
  constexpr std::string_view on_the_right = "left offset 1,0";
  std::string text;
  for (const Arrow& arrow : picture.arrows) {
    const std::string words =
        fmt::format("{}: {} ({})", arrow.name, percent(arrow.utilisation), percent(arrow.highest.value_or(0)));
    const Arrow drawn = upright(picture, arrow);
    text += dotted_line(arrow.from, drawn.from) + dotted_line(arrow.to, drawn.to);
    if (ends_at_a_dot(picture, arrow))
      text += label(words, along(drawn, 0.62), arrow.to.y > arrow.from.y ? on_the_right : "right offset -1,0");
    else
      text += label(words, arrow.to, on_the_right);
  }
  for (const auto& [name, at, count] : picture.dots) {
    const char* plural = name.ends_with("ch") ? "es" : "s";
    text += label(fmt::format("{} {}{}", count, name, count == 1 ? "" : plural), at, "right offset -1.2,0");
  }
  return text;
}

/// Three blocks: the curves, their heads, and the dots at their ends.
std::string data_of(const std::vector<Arrow>& arrows) {
  std::string curves = block_heading("channels", {"x", "y", "utilisation (%)"});
  std::string heads = block_heading("arrowheads", {"x", "y", "length in x", "length in y", "utilisation (%)"});
  std::map<Position, int> arrows_at;
  for (const Arrow& arrow : arrows) {
    curves += fmt::format("# {}\n", one_line(arrow.name));
    for (int step = 0; step <= steps_per_curve; ++step) {
      const Position at = along(arrow, static_cast<double>(step) / steps_per_curve);
      curves += fmt::format("{:.1f}\t{:.1f}\t{:.4g}\n", at.x, at.y, 100 * arrow.utilisation);
    }
    curves += '\n';
    const Position back = along(arrow, 0.6);
    const Position tip = along(arrow, 0.7);
    heads += fmt::format("{:.1f}\t{:.1f}\t{:.2f}\t{:.2f}\t{:.4g}\n", back.x, back.y, tip.x - back.x, tip.y - back.y,
                         100 * arrow.utilisation);
    ++arrows_at[arrow.from];
    ++arrows_at[arrow.to];
  }
  std::string dots = block_heading("hosts and switches", {"x", "y", "size of the dot"});
  for (const auto& [at, count] : arrows_at) dots += data_row({at.x, at.y, count > 2 ? 1 : 0.5});
  return fmt::format("{}\n{}\n\n{}", curves, heads, dots);
}

}  // namespace

PlotScript picture_script(const Plot& plot) {
  const bool is_by_class = plot.picture.is_by_class();
  std::vector<Arrow> arrows = plot.picture.arrows;
  for (Arrow& arrow : arrows) arrow = upright(plot.picture, arrow);
  // The busiest are drawn last, on top of the others.
  std::ranges::stable_sort(arrows, {}, &Arrow::utilisation);
  Frame frame;
  for (const Arrow& arrow : arrows)
    for (const Position at : {arrow.from, along(arrow, 0.5), arrow.to}) frame.include(at, is_by_class ? 480 : 0);
  frame.pad_to_shape(0.3, 1);

  const Ratio shape = frame.height() / frame.width();
  PlotScript script{preamble(plot, static_cast<std::size_t>(shape * (size_of(plot).width - 110)) + 2 * line_height),
                    data_of(arrows),
                    {}};
  // The colours go from light to dark, so that they read in grey too.
  script.commands += fmt::format(
      "unset border\nunset xtics\nunset ytics\nunset key\nset xrange [{:.0f}:{:.0f}]\nset yrange [{:.0f}:{:.0f}]\n"
      "set palette defined (0 '#d9dde3', 1 '#f2b950', 2 '#D55E00', 3 '#4a0d2e')\nset cbrange [0:{:.3g}]\n"
      "set cblabel {}\n",
      frame.low.x, frame.high.x, frame.low.y, frame.high.y,
      arrows.back().utilisation > 0 ? 100 * arrows.back().utilisation : 100, gnuplot_string(plot.y.label + " (%)"));
  if (is_by_class) script.commands += class_labels(plot.picture);
  const bool is_dense = arrows.size() > most_heads;
  const double width = is_by_class ? 4 : 1.8;
  script.commands +=
      fmt::format("plot '{}.dat' index 0 with lines lw {} lc palette", plot.name, is_dense ? 1.1 : width);
  if (!is_dense)
    script.commands +=
        fmt::format(", '' index 1 with vectors head filled size first {},25 fixed lc palette", is_by_class ? 32 : 12);
  script.commands +=
      fmt::format(", '' index 2 using 1:2:($3*{}) with points pt 7 ps variable lc rgb '#1c2430'\nunset output\n",
                  is_dense ? 0.5 : 0.8);

  for (const Arrow& arrow : arrows) {
    const Position middle = along(arrow, 0.6);
    script.hints.push_back({(middle.x - frame.low.x) / frame.width(), (middle.y - frame.low.y) / frame.height(),
                            fmt::format("{}: {}", arrow.name, percent(arrow.utilisation))});
  }
  return script;
}

}  // namespace weft
