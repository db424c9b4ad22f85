#include "study/search/crossing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace weft {
namespace {

/// The search for a bracket multiplies or divides the start by each of these in turn.
constexpr std::array step_factors{2.0, 4.0, 16.0, 128.0, 4096.0, 1e6, 1e9, 1e12, 1e18};
/// Along other keys than the load, extremes are costly and mean little.
constexpr std::size_t steps_in_both_directions = 6;
constexpr int most_halvings = 80;
constexpr int most_edge_probes = 3;
constexpr int most_retreats = 4;

/// The geometric mean of ends that are far apart, or else the midpoint.
double between(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low > 0 && high > 2 * low ? std::sqrt(low * high) : (low + high) / 2;
}

/// A library's bisection would not do: answers may be unsure or missing, and values may have to be whole numbers.
class CrossingSearch {
 public:
  CrossingSearch(const SearchSpace& space, const std::function<std::optional<Side>(double)>& side_of)
      : space_(&space), side_of_(&side_of) {}

  SearchResult find() {
    const auto first = probe(space_->start);
    if (!first) return {.within = space_->start, .past = space_->start};
    if (!bracket(*first)) return {{}, sides_.begin()->first, sides_.rbegin()->first, sides_.at(*first).is_past};
    for (int i = 0; i < most_halvings && !is_narrow(within_, past_); ++i) {
      const auto middle = probe_between(within_, past_);
      if (!middle) break;
      if (sides_.at(*middle).is_past)
        past_ = *middle;
      else
        within_ = *middle;
    }
    const double sure_within = sure_edge(within_, false);
    double sure_past = sure_edge(past_, true);
    if (space_->is_integer) {
      // The limit is the last whole number that is not past, so the interval ends one step sooner.
      const double step_back = past_ > within_ ? -1 : 1;
      sure_past = sure_past == past_ ? within_ : sure_past + step_back;
    }
    const auto [low, high] = std::minmax(sure_within, sure_past);
    return {Interval{space_->is_integer ? within_ : (within_ + past_) / 2, low, high}, within_, past_};
  }

 private:
  std::optional<double> probe(double wanted) {
    const auto value = space_->nearest_allowed(wanted);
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

  [[nodiscard]] double step_from(double start, bool up, double factor) const {
    if (!up)
      return factor > 1e5 && !space_->only_rises && !space_->range.excludes_low ? space_->range.low : start / factor;
    if (start > 0) return start * factor;
    // From zero there is no scale to go by.
    if (space_->is_integer) return factor / 2;
    return space_->range.high <= 1 ? factor / 16 : 1e-10 * factor * factor;
  }

  /// Steps outward until the side changes. Returns whether it did.
  bool bracket(double start) {
    struct Direction {
      bool up;
      bool is_open;  ///< Whether to go further this way.
      double reached;
    };
    const bool starts_past = sides_.at(start).is_past;
    std::array directions{Direction{true, !space_->only_rises || !starts_past, start},
                          Direction{false, !space_->only_rises || starts_past, start}};
    const std::size_t steps = space_->only_rises ? step_factors.size() : steps_in_both_directions;
    for (std::size_t step = 0; step < steps; ++step) {
      for (Direction& direction : directions) {
        if (!direction.is_open) continue;
        const double wanted = step_from(start, direction.up, step_factors[step]);
        auto value = probe(wanted);
        direction.is_open = value.has_value();
        if (!value) value = probe_short_of(wanted, direction.reached);
        if (!value) continue;
        if (sides_.at(*value).is_past != starts_past) {
          within_ = direction.reached;
          past_ = *value;
          if (starts_past) std::swap(within_, past_);
          return true;
        }
        direction.reached = *value;
      }
    }
    return false;
  }

  /// Retreats from a value that cannot be tried toward one that could.
  std::optional<double> probe_short_of(double wanted, double reached) {
    for (int retreat = 0; retreat < most_retreats; ++retreat) {
      wanted = between(reached, wanted);
      if (const auto value = probe(wanted)) return value;
    }
    return {};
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

}  // namespace

SearchResult find_crossing(const SearchSpace& space, const std::function<std::optional<Side>(double)>& side_of) {
  return CrossingSearch(space, side_of).find();
}

}  // namespace weft
