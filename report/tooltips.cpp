#include "report/tooltips.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace weft {
namespace {

// In the SVG's units.
constexpr double marker_radius = 5;
constexpr double circle_radius = 6;
/// The marks in one square of this side share a circle, which bounds the page's size however many they are.
constexpr double square_side = 2;

/// More would not fit on a screen.
constexpr std::size_t most_lines = 40;

std::string circle_on(const Hint& centre, const std::vector<Hint>& hints) {
  const auto squared_distance = [&](const Hint* hint) {
    return std::pow(hint->x - centre.x, 2) + std::pow(hint->y - centre.y, 2);
  };
  std::vector<const Hint*> near;
  for (const Hint& hint : hints)
    if (squared_distance(&hint) <= std::pow(circle_radius + marker_radius, 2)) near.push_back(&hint);
  std::ranges::stable_sort(near, {}, squared_distance);
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < std::min(near.size(), most_lines); ++i) lines.push_back(xml_escaped(near[i]->text));
  if (near.size() > most_lines) lines.push_back(fmt::format("and {} more", near.size() - most_lines));
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="transparent"><title>{}</title></circle>)",
                     centre.x, centre.y, circle_radius, fmt::join(lines, "\n"));
}

}  // namespace

std::string tooltips(std::vector<Hint> hints, const PlotArea& area) {
  for (Hint& hint : hints) {
    hint.x = std::lerp(area.left, area.right, hint.x);
    hint.y = std::lerp(area.bottom, area.top, hint.y);
  }
  std::string circles;
  std::set<std::pair<double, double>> covered;
  for (const Hint& hint : hints)
    if (covered.emplace(std::floor(hint.x / square_side), std::floor(hint.y / square_side)).second)
      circles += circle_on(hint, hints);
  return circles;
}

}  // namespace weft
