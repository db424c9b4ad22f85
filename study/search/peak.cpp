#include "study/search/peak.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "validate/peak.hpp"

namespace weft {
namespace {

constexpr int grid_steps = 10;
constexpr int most_grids = 4;

using Heights = std::map<double, Interval>;

/// Of equal heights, the last: the limit is where the fall begins.
Heights::iterator highest(Heights& heights) {
  auto best = heights.begin();
  for (auto each = best; each != heights.end(); ++each)
    if (each->second.value >= best->second.value) best = each;
  return best;
}

double grid_value(double low, double high, int step, bool is_linear) {
  const double along = static_cast<double>(step) / grid_steps;
  return is_linear ? std::lerp(low, high, along) : low * std::pow(high / low, along);
}

}  // namespace

SearchResult find_peak(const SearchSpace& space, const std::function<std::optional<Interval>(double)>& height_of) {
  const bool is_share = space.range.high <= 1 || space.start == 0;
  double low = is_share ? 0 : space.start / 30;
  double high = is_share ? 1 : space.start * 30;
  Heights heights;
  auto best = heights.end();
  for (int round = 0; round < most_grids && high - low > 2 * space.tolerance * high; ++round) {
    for (int step = 0; step <= grid_steps; ++step) {
      const auto value = space.nearest_allowed(grid_value(low, high, step, is_share));
      if (!value || heights.contains(*value)) continue;
      if (const auto height = height_of(*value)) heights.emplace(*value, *height);
    }
    if (heights.empty()) return {.lowest = low, .highest = high};
    best = highest(heights);
    low = best == heights.begin() ? best->first : std::prev(best)->first;
    high = std::next(best) == heights.end() ? best->first : std::next(best)->first;
  }
  SearchResult found{.lowest = heights.begin()->first, .highest = heights.rbegin()->first};
  if (best != heights.begin()) found.within = best->first;
  if (std::next(best) != heights.end()) found.past = high;
  if (!found.within || !found.past) return found;
  const Interval limit = place_of_peak(heights, best->first, best->second);
  found.bracket = Bracket{limit.low, space.is_integer ? limit.high : std::max(limit.high, high)};
  found.value = limit.value;
  return found;
}

}  // namespace weft
