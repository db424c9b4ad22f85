#include "report/html/picture.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/html/canvas.hpp"
#include "report/pictures/drawing.hpp"

namespace weft {
namespace {

/// Arrows of one shade share a path.
constexpr int shades = 48;

/// Between two neighbours among the page's colours for utilisation.
std::string shade_colour(int shade) {
  constexpr int per_colour = shades / (static_cast<int>(utilisation_colours.size()) - 1);
  const int below = std::min(shade, shades - 1) / per_colour;
  return fmt::format("color-mix(in srgb, var(--use-{}), var(--use-{}) {}%)", below, below + 1,
                     100 * (shade - below * per_colour) / per_colour);
}

Canvas::Place place_in(const Drawing& drawing, Picture::Position at) {
  return {(at.x - drawing.low.x) / drawing.width(), (at.y - drawing.low.y) / drawing.height()};
}

std::string steps_of(const Drawing& drawing, const Picture::Arrow& arrow, double head) {
  const auto step = [&](std::string_view command, Picture::Position at) {
    return Canvas::step(command, place_in(drawing, at));
  };
  const auto [from, to] = std::pair(arrow.from, arrow.to);
  const Picture::Position middle = along(arrow, 0.5);
  const Picture::Position control{2 * middle.x - (from.x + to.x) / 2, 2 * middle.y - (from.y + to.y) / 2};
  std::string steps = step("M", from) + step("Q", control) + step(" ", to);
  if (drawing.is_dense()) return steps;
  const Picture::Position tip = along(arrow, 0.7);
  const Picture::Position back = along(arrow, 0.65);
  const double angle = std::atan2(back.y - tip.y, back.x - tip.x);
  const auto barb = [&](double turn) {
    return Picture::Position{tip.x + head * std::cos(angle + turn), tip.y + head * std::sin(angle + turn)};
  };
  return steps + step("M", barb(0.45)) + step("L", tip) + step("L", barb(-0.45));
}

void draw_arrows(Canvas& canvas, const Drawing& drawing, const Picture& picture) {
  std::map<int, std::string> by_shade;
  for (const Picture::Arrow& arrow : drawing.arrows) {
    const auto shade = static_cast<int>(std::lround(shades * std::min(1.0, arrow.utilisation / picture.top_of_scale)));
    by_shade[shade] += steps_of(drawing, arrow, picture.is_by_class() ? 28 : 12);
    const Canvas::Place middle = place_in(drawing, along(arrow, 0.6));
    canvas.hint(middle, middle, fmt::format("{}: {}", arrow.name, as_percentage(arrow.utilisation)));
  }
  const double width = picture.is_by_class() ? 3.5 : 1.8;
  for (const auto& [shade, steps] : by_shade)
    canvas.path(steps, fmt::format(R"(style="stroke: {}; stroke-width: {}")", shade_colour(shade),
                                   drawing.is_dense() ? 1.1 : width));
}

}  // namespace

std::string picture_html(const Plot& plot) {
  const Drawing drawing(plot.picture);
  const auto step = [&](const char* command, Picture::Position at) {
    return Canvas::step(command, place_in(drawing, at));
  };
  Canvas canvas;
  canvas.begin_series(R"(class="series fabric")");
  draw_arrows(canvas, drawing, plot.picture);
  for (const auto& [from, to] : drawing.dotted_lines)
    canvas.path(step("M", from) + step("L", to), R"(class="interval" stroke-dasharray="2 3")");
  std::map<Ratio, std::string> dots;
  for (const auto& [at, size] : drawing.dots) dots[size] += step("M", at) + "h.01";
  for (const auto& [size, steps] : dots)
    canvas.path(steps, fmt::format(R"(class="dots" style="stroke-width: {}")", size * (drawing.is_dense() ? 4 : 7)));
  canvas.mark(place_in(drawing, along(drawing.arrows.back(), 0.5)), "mark-busiest");

  // A label has room up to the next column of dots, or to the edge.
  constexpr double label_room = 480;
  Canvas::Room room;
  for (const auto& [words, at, is_on_the_right] : drawing.labels) {
    canvas.text(place_in(drawing, at), words, is_on_the_right ? "start" : "end", is_on_the_right ? 10 : -10, 0);
    const double needed = letter_width * static_cast<double>(display_width(words));
    room.least_width = std::max(room.least_width, needed * drawing.width() / label_room);
  }
  const std::string size =
      drawing.labels.empty() ? fmt::format("aspect-ratio: {:.3f}; max-width: 32rem", drawing.width() / drawing.height())
                             : fmt::format("height: {:.0f}px", 0.4 * drawing.height());
  return canvas.html(room, size, plot.caption) +
         fmt::format(R"(<div class="scale"><span>{} 0%</span><i></i><span>{}</span></div>)", xml_escaped(plot.y.label),
                     as_percentage(plot.picture.top_of_scale));
}

}  // namespace weft
