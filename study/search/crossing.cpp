#include "study/search/crossing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>

namespace weft {
namespace {

/// The search for a bracket multiplies or divides the start by each of these in turn.
constexpr std::array step_factors{2.0, 4.0, 16.0, 128.0, 4096.0, 1e6, 1e9, 1e12, 1e18};
/// Along other keys than the load, extremes are costly and mean little.
constexpr std::size_t steps_in_both_directions = 6;
constexpr int most_halvings = 80;
/// In one direction, or at one end of the bracket. Undecided runs are the longest of all.
constexpr int most_undecided = 4;
constexpr int most_retreats = 4;
/// Of whole numbers in a row that cannot be tried.
constexpr int most_skipped = 256;

/// The geometric mean of ends that are far apart, or else the midpoint.
double between(double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return low > 0 && high > 2 * low ? std::sqrt(low * high) : (low + high) / 2;
}

bool lies_between(double value, double a, double b) { return value > std::min(a, b) && value < std::max(a, b); }

/// A library's bisection would not do: answers may be undecided or missing, and values may have to be whole numbers.
class CrossingSearch {
 public:
  CrossingSearch(const SearchSpace& space, const SideOf& side_of,
                 const std::function<void(const SearchResult&)>& progress)
      : space_(&space), side_of_(&side_of), progress_(&progress) {}

  SearchResult find() {
    const auto first = probe(space_->start);
    if (!first) return {.lowest = space_->start, .highest = space_->start};
    step_outward(*first);
    // Closing in from one end may move the other.
    for (std::size_t known = 0; known < sides_.size();) {
      known = sides_.size();
      close_in(Side::within);
      close_in(Side::past);
    }
    return result(true);
  }

 private:
  std::optional<double>& end_of(Side side) { return side == Side::past ? past_ : within_; }

  std::optional<double> probe(double wanted) {
    const auto value = space_->nearest_allowed(wanted);
    if (!value || sides_.contains(*value)) return value;
    const auto side = (*side_of_)(*value);
    if (!side) return {};
    record(*value, *side);
    return value;
  }

  void record(double value, Side side) {
    sides_.emplace(value, side);
    if (side != Side::undecided) {
      auto& other = end_of(side == Side::past ? Side::within : Side::past);
      // Stepping both ways may have found several values on the other side.
      if (other && !end_of(side)) other = nearest_decided(value);
      end_of(side) = value;
    }
    (*progress_)(result(false));
  }

  [[nodiscard]] double nearest_decided(double to) const {
    double nearest = infinity;
    for (const auto& [value, side] : sides_)
      if (side != Side::undecided && value != to && std::abs(value - to) < std::abs(nearest - to)) nearest = value;
    return nearest;
  }

  [[nodiscard]] double step_from(double start, bool up, double factor) const {
    if (!up)
      return factor > 1e5 && !space_->only_rises && !space_->range.excludes_low ? space_->range.low : start / factor;
    if (start > 0) return start * factor;
    // From zero there is no scale to go by.
    if (space_->is_integer) return factor / 2;
    return space_->range.high <= 1 ? factor / 16 : 1e-10 * factor * factor;
  }

  struct Direction {
    bool up;
    double reached;
    bool is_blocked = false;
    int undecided = 0;
  };

  /// Until a value on each side is known.
  void step_outward(double start) {
    std::array directions{Direction{true, start}, Direction{false, start}};
    const std::size_t steps = space_->only_rises ? step_factors.size() : steps_in_both_directions;
    for (std::size_t step = 0; step < steps; ++step) {
      for (Direction& direction : directions) {
        if (within_ && past_) return;
        if (!space_->only_rises || !(direction.up ? past_ : within_))
          take_step(direction, step_from(start, direction.up, step_factors[step]));
      }
    }
  }

  void take_step(Direction& direction, double wanted) {
    if (direction.is_blocked || direction.undecided == most_undecided) return;
    auto value = probe(wanted);
    direction.is_blocked = !value;
    // Retreats from a value that cannot be tried toward one that could.
    for (int retreat = 0; !value && retreat < most_retreats; ++retreat) {
      wanted = between(direction.reached, wanted);
      value = probe(wanted);
    }
    if (!value) return;
    direction.reached = *value;
    if (sides_.at(*value) == Side::undecided) ++direction.undecided;
  }

  /// Moves one end toward the other, up to the nearest undecided value between them.
  void close_in(Side side) {
    int& undecided = side == Side::past ? undecided_near_past_ : undecided_near_within_;
    for (; within_ && past_ && halvings_ < most_halvings && undecided < most_undecided; ++halvings_) {
      const double end = *end_of(side);
      const auto at = sides_.find(end);
      const double next = (end == std::min(*within_, *past_) ? std::next(at) : std::prev(at))->first;
      const auto middle = is_narrow(end, next) ? std::nullopt : allowed_between(end, next);
      if (!middle) return;
      const Side found = (*side_of_)(*middle).value_or(Side::undecided);
      record(*middle, found);
      if (found == Side::undecided) ++undecided;
    }
  }

  [[nodiscard]] bool is_narrow(double a, double b) const {
    return std::abs(a - b) <= (space_->is_integer ? 1 : space_->tolerance * std::max(std::abs(a), std::abs(b)));
  }

  [[nodiscard]] std::optional<double> allowed_between(double a, double b) const {
    const double middle = between(a, b);
    if (const auto value = space_->nearest_allowed(middle); value && lies_between(*value, a, b)) return value;
    if (!space_->is_integer) return {};
    for (const double end : {a, b})
      if (const double value = next_allowed(std::round(middle), end); value != end && space_->allows(value))
        return value;
    return {};
  }

  /// The next whole number toward `end` that can be tried, or that at which the search for it gave up.
  [[nodiscard]] double next_allowed(double value, double end) const {
    for (int skipped = 0; value != end && skipped < most_skipped; ++skipped) {
      value += end > value ? 1 : -1;
      if (space_->allows(value)) break;
    }
    return value;
  }

  [[nodiscard]] SearchResult result(bool has_ended) const {
    SearchResult found{
        .within = within_, .past = past_, .lowest = sides_.begin()->first, .highest = sides_.rbegin()->first};
    if (within_ && past_) {
      // The limit is the last whole number that is not past, so the bracket ends a step sooner.
      const double far = space_->is_integer ? next_allowed(*past_, *within_) : *past_;
      found.bracket = Bracket{std::min(*within_, far), std::max(*within_, far)};
      found.value = space_->is_integer ? *within_ : (*within_ + *past_) / 2;
    } else {
      found.bracket = half_bracket(has_ended);
    }
    return found;
  }

  /// With values on one side at most. Nothing if the search has ended, and the whole range is on that side.
  [[nodiscard]] std::optional<Bracket> half_bracket(bool has_ended) const {
    if (!within_ && !past_) return Bracket{};
    const auto is_decided = [](const auto& entry) { return entry.second != Side::undecided; };
    const double first = std::ranges::find_if(sides_, is_decided)->first;
    const double last = std::ranges::find_if(sides_ | std::views::reverse, is_decided)->first;
    const bool may_be_below = (!has_ended || first != sides_.begin()->first) && !(space_->only_rises && within_);
    const bool may_be_above = (!has_ended || last != sides_.rbegin()->first) && !(space_->only_rises && past_);
    if (may_be_below && may_be_above) return Bracket{};
    if (may_be_above) return Bracket{.low = last};
    if (may_be_below) return Bracket{.high = first};
    return {};
  }

  const SearchSpace* space_;
  const SideOf* side_of_;
  const std::function<void(const SearchResult&)>* progress_;
  std::map<double, Side> sides_;
  // Once both are known, only undecided values lie between them.
  std::optional<double> within_;
  std::optional<double> past_;
  int halvings_ = 0;
  int undecided_near_within_ = 0;
  int undecided_near_past_ = 0;
};

}  // namespace

SearchResult find_crossing(const SearchSpace& space, const SideOf& side_of,
                           const std::function<void(const SearchResult&)>& progress) {
  return CrossingSearch(space, side_of, progress).find();
}

}  // namespace weft
