#include "validate/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "validate/peak.hpp"

namespace weft {
namespace {

constexpr std::array rungs{2.0, 4.0, 16.0, 128.0, 4096.0, 1e6, 1e9, 1e12, 1e18};
/// Along other keys than the load, extremes are costly and mean little.
constexpr std::size_t rungs_in_both_directions = 6;
constexpr int most_halvings = 80;
constexpr int most_edge_probes = 3;
constexpr int grid_steps = 10;

/// The nearest value that can be tried, if there is one close by.
std::optional<double> snapped(const SearchSpace& space, double value) {
  const Range& range = space.range;
  if (range.excludes_high && value >= range.high) value = range.high * 0.999;
  value = std::clamp(value, range.low, range.high);
  value = space.is_integer ? std::round(value) : round_to_digits(value, 12);
  for (const double step : {0, 1, -1})
    if ((step == 0 || space.is_integer) && range.contains(value + step) &&
        (!space.admits || space.admits(value + step)))
      return value + step;
  return {};
}

double between(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low > 0 && high > 2 * low ? std::sqrt(low * high) : (low + high) / 2;
}

class Crossing {
 public:
  Crossing(const SearchSpace& space, const std::function<std::optional<Side>(double)>& side_of)
      : space_(&space), side_of_(&side_of) {}

  Found find() {
    const auto first = probe(space_->start);
    if (!first) return {.within = space_->start, .past = space_->start};
    if (!bracket(*first)) return {{}, sides_.begin()->first, sides_.rbegin()->first, sides_.at(*first).is_past};
    for (int i = 0; i < most_halvings && !is_narrow(within_, past_); ++i) {
      const auto middle = probe_between(within_, past_);
      if (!middle) break;
      (sides_.at(*middle).is_past ? past_ : within_) = *middle;
    }
    const double sure_within = sure_edge(within_, false);
    double sure_past = sure_edge(past_, true);
    if (space_->is_integer) sure_past = sure_past == past_ ? within_ : sure_past + (past_ > within_ ? -1 : 1);
    const auto [low, high] = std::minmax(sure_within, sure_past);
    return {Interval{space_->is_integer ? within_ : (within_ + past_) / 2, low, high}, within_, past_};
  }

 private:
  std::optional<double> probe(double wanted) {
    const auto value = snapped(*space_, wanted);
    if (!value || sides_.contains(*value)) return value;
    const auto side = (*side_of_)(*value);
    if (!side) return {};
    sides_.emplace(*value, *side);
    return value;
  }

  std::optional<double> probe_between(double a, double b) {
    const auto middle = probe(between(a, b));
    return middle && *middle > std::min(a, b) && *middle < std::max(a, b) ? middle : std::nullopt;
  }

  [[nodiscard]] bool is_narrow(double a, double b) const {
    return std::abs(a - b) <= (space_->is_integer ? 1 : space_->tolerance * std::max(std::abs(a), std::abs(b)));
  }

  [[nodiscard]] double rung(double start, bool up, double factor) const {
    if (!up)
      return factor > 1e5 && !space_->only_rises && !space_->range.excludes_low ? space_->range.low : start / factor;
    if (start > 0) return start * factor;
    // From zero there is no scale to go by.
    if (space_->is_integer) return factor / 2;
    return space_->range.high <= 1 ? factor / 16 : 1e-10 * factor * factor;
  }

  /// Steps outward until the side changes. Short of a value that cannot be tried, it closes in on that.
  bool bracket(double start) {
    const bool starts_past = sides_.at(start).is_past;
    std::array<double, 2> reached{start, start};
    std::array<bool, 2> open{!space_->only_rises || starts_past, !space_->only_rises || !starts_past};
    for (std::size_t i = 0; i < (space_->only_rises ? rungs.size() : rungs_in_both_directions); ++i) {
      for (const std::size_t up : {1U, 0U}) {
        if (!open[up]) continue;
        double wanted = rung(start, up == 1, rungs[i]);
        auto value = probe(wanted);
        open[up] = value.has_value();
        for (int retreat = 0; !value && retreat < 4; ++retreat) value = probe(wanted = between(reached[up], wanted));
        if (!value) continue;
        if (sides_.at(*value).is_past != starts_past) {
          within_ = reached[up];
          past_ = *value;
          if (starts_past) std::swap(within_, past_);
          return true;
        }
        reached[up] = *value;
      }
    }
    return false;
  }

  /// The nearest value, from the bracket's end outward, that is surely on that end's side.
  double sure_edge(double end, bool is_past) {
    const double outward = (past_ > within_) == is_past ? 1 : -1;
    for (int probes = 0;; ++probes) {
      std::map<double, Side> beyond;
      for (const auto& [value, side] : sides_)
        if ((value - end) * outward >= 0) beyond.emplace(value * outward, side);
      const auto sure = std::ranges::find_if(
          beyond, [&](const auto& entry) { return entry.second.is_sure && entry.second.is_past == is_past; });
      if (sure == beyond.begin()) return end;
      const double doubtful = std::prev(sure)->first * outward;
      if (sure == beyond.end()) {
        if (probes >= most_edge_probes || !probe(doubtful * std::pow(1.25, outward))) return doubtful;
      } else if (const double edge = sure->first * outward;
                 probes >= most_edge_probes || is_narrow(doubtful, edge) || !probe_between(doubtful, edge)) {
        return edge;
      }
    }
  }

  const SearchSpace* space_;
  const std::function<std::optional<Side>(double)>* side_of_;
  std::map<double, Side> sides_;
  double within_ = 0;
  double past_ = 0;
};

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

Found find_crossing(const SearchSpace& space, const std::function<std::optional<Side>(double)>& side_of) {
  return Crossing(space, side_of).find();
}

Found find_peak(const SearchSpace& space, const std::function<std::optional<Interval>(double)>& height_of) {
  const bool is_share = space.range.high <= 1 || space.start == 0;
  double low = is_share ? 0 : space.start / 30;
  double high = is_share ? 1 : space.start * 30;
  Heights heights;
  auto best = heights.end();
  for (int round = 0; round < 4 && high - low > 2 * space.tolerance * high; ++round) {
    for (int step = 0; step <= grid_steps; ++step) {
      const auto value = snapped(space, grid_value(low, high, step, is_share));
      if (!value || heights.contains(*value)) continue;
      if (const auto height = height_of(*value)) heights.emplace(*value, *height);
    }
    if (heights.empty()) return {.within = low, .past = high};
    best = highest(heights);
    low = best == heights.begin() ? best->first : std::prev(best)->first;
    high = std::next(best) == heights.end() ? best->first : std::next(best)->first;
  }
  if (best == heights.begin() || std::next(best) == heights.end())
    return {{}, heights.begin()->first, heights.rbegin()->first, best == heights.begin()};
  Interval limit = place_of_peak(heights, best->first, best->second);
  if (!space.is_integer) limit.high = std::max(limit.high, high);
  return {limit, best->first, high};
}

}  // namespace weft
