#include "validate/pictured_points.hpp"

#include <algorithm>

namespace weft {
namespace {

constexpr std::size_t most_detailed_points = 32;

bool is_of_picture(const Detail& row) { return row.table == tables::fabric; }

}  // namespace

std::vector<const PointResult*> detailed_points(const Results& results, bool (*test)(const PointResult& point)) {
  const auto axis = results.x_axis();
  std::vector<const PointResult*> chosen;
  for (PointCurve& curve : curves_of(results)) {
    auto& points = curve.points;
    std::erase_if(points, [&](const PointResult* point) { return !test(*point); });
    if (points.empty()) continue;
    if (axis && !std::holds_alternative<double>(points.front()->coordinates[*axis])) {
      chosen.insert(chosen.end(), points.begin(), points.end());
    } else {
      const PointResult* last_stable = points.front();
      for (const PointResult* point : points)
        if (!point->is_saturated()) last_stable = point;
      chosen.push_back(last_stable);
    }
  }
  chosen.resize(std::min(chosen.size(), most_detailed_points));
  return chosen;
}

std::vector<const PointResult*> pictured_points(const Results& results) {
  return detailed_points(
      results, [](const PointResult& point) { return std::ranges::any_of(point.simulated.details, is_of_picture); });
}

void drop_other_pictures(Results& results) {
  const std::vector<const PointResult*> kept = pictured_points(results);
  for (PointResult& point : results.points)
    if (std::ranges::find(kept, &point) == kept.end()) std::erase_if(point.simulated.details, is_of_picture);
}

}  // namespace weft
