#include "report/pictures/drawing.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

using Arrow = Picture::Arrow;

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

void label_classes(Drawing& drawing, const Picture& picture) {
  for (const Arrow& arrow : picture.arrows) {
    const Arrow drawn = upright(picture, arrow);
    for (const auto& ends : {std::pair(arrow.from, drawn.from), std::pair(arrow.to, drawn.to)})
      if (ends.first != ends.second) drawing.dotted_lines.push_back(ends);
    const std::string words = fmt::format("{}: {} ({})", arrow.name, as_percentage(arrow.utilisation),
                                          as_percentage(arrow.highest.value_or(0)));
    if (ends_at_a_dot(picture, arrow))
      drawing.labels.push_back({words, along(drawn, 0.62), arrow.to.y > arrow.from.y});
    else
      drawing.labels.push_back({words, arrow.to, true});
  }
  for (const auto& [name, at, count] : picture.dots)
    drawing.labels.push_back(
        {count_of(static_cast<std::size_t>(count), name, name + (name.ends_with("ch") ? "es" : "s")), at, false});
}

/// The frame holds all arrows and labels, and is neither very flat nor taller than wide.
void frame(Drawing& drawing) {
  constexpr double margin = 30;
  const double side = drawing.labels.empty() ? margin : 510;
  auto& [left, bottom] = drawing.low;
  auto& [right, top] = drawing.high;
  for (const Arrow& arrow : drawing.arrows) {
    for (const auto [x, y] : {arrow.from, along(arrow, 0.5), arrow.to}) {
      drawing.low = {std::min(left, x - side), std::min(bottom, y - margin)};
      drawing.high = {std::max(right, x + side), std::max(top, y + margin)};
    }
  }
  const double sideways = std::max(0.0, drawing.height() - drawing.width()) / 2;
  const double upwards = std::max(0.0, 0.3 * drawing.width() - drawing.height()) / 2;
  drawing.low = {left - sideways, bottom - upwards};
  drawing.high = {right + sideways, top + upwards};
}

}  // namespace

Drawing::Drawing(const Picture& picture) {
  std::map<Position, int> arrows_at;
  for (const Arrow& arrow : picture.arrows) {
    arrows.push_back(upright(picture, arrow));
    ++arrows_at[arrows.back().from];
    ++arrows_at[arrows.back().to];
  }
  std::ranges::stable_sort(arrows, {}, &Arrow::peak);
  for (const auto& [at, count] : arrows_at) dots.emplace_back(at, count > 2 ? 1 : 0.5);
  if (picture.is_by_class()) label_classes(*this, picture);
  frame(*this);
}

Picture::Position along(const Arrow& arrow, Ratio share) {
  const double dx = arrow.to.x - arrow.from.x;
  const double dy = arrow.to.y - arrow.from.y;
  const double bend = 4 * share * (1 - share) / std::sqrt(std::max(1.0, std::hypot(dx, dy)));
  return {arrow.from.x + share * dx + bend * dy, arrow.from.y + share * dy - bend * dx};
}

std::string as_percentage(Ratio utilisation) { return format_number(100 * utilisation, 2) + '%'; }

}  // namespace weft
