#include "report/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "validate/validity.hpp"

namespace weft {
namespace {

double number_on_x(const Results& results, const PointResult* point) {
  return std::get<double>(point->coordinates[results.x_axis().value()]);
}

/// Null if the curve has no point there.
const PointResult* point_at(const Results& results, const NamedCurve& curve, double x) {
  const auto found = std::ranges::lower_bound(curve.points, x, {},
                                              [&](const PointResult* point) { return number_on_x(results, point); });
  return found != curve.points.end() && number_on_x(results, *found) == x ? *found : nullptr;
}

/// The value as a cost, of which less is better.
std::optional<Interval> cost_at(const PointResult& point, const std::string& source, const Metric& metric) {
  auto value = value_at(point, source, metric.name);
  if (!value) return {};
  if (metric.more_is_better && std::isfinite(value->value)) value = {-value->value, -value->high, -value->low};
  // A run that was too short may be worse than it seems.
  if (source == simulation && point.estimate(metric.name)->is_tentative) value->high = infinity;
  return value;
}

}  // namespace

std::string ranking_source(const Results& results, const Metric& metric) {
  const auto is_simulated = [&](const PointResult& point) { return point.estimate(metric.name) != nullptr; };
  const std::vector<std::string> models = results.models_of(metric.name);
  if (models.empty() || std::ranges::any_of(results.points, is_simulated)) return simulation;
  return std::ranges::find(models, "refined") != models.end() ? "refined" : models.front();
}

std::vector<const PointResult*> best_of(std::span<const PointResult* const> points, const std::string& source,
                                        const Metric& metric) {
  std::vector<std::pair<Interval, const PointResult*>> costs;
  for (const PointResult* point : points) {
    const auto cost = point == nullptr ? std::nullopt : cost_at(*point, source, metric);
    if (!cost) return {};
    if (std::isfinite(cost->value)) costs.emplace_back(*cost, point);
  }
  std::ranges::stable_sort(costs, {}, [](const auto& entry) { return entry.first.value; });
  std::vector<const PointResult*> best;
  for (const auto& [cost, point] : costs)
    if (cost.low <= costs.front().first.high + 1e-6 * std::abs(cost.low)) best.push_back(point);
  return best;
}

std::vector<Lead> leads_in(const Results& results, const Panel& panel, const std::string& source,
                           const Metric& metric) {
  if (panel.curves.size() < 2 || !has_numeric_x(results)) return {};
  std::vector<Lead> leads;
  const NamedCurve* last_leader = nullptr;
  std::size_t shared_places = 0;
  for (const PointResult* place : panel.curves.front().points) {
    std::vector<const PointResult*> rivals;
    for (const NamedCurve& curve : panel.curves)
      rivals.push_back(point_at(results, curve, number_on_x(results, place)));
    if (std::ranges::count(rivals, nullptr) == 0) ++shared_places;
    const auto best = best_of(rivals, source, metric);
    const NamedCurve* leader = nullptr;
    if (best.size() == 1) {
      leader = &panel.curves.begin()[std::ranges::find(rivals, best.front()) - rivals.begin()];
      if (leader != last_leader) leads.push_back({leader, best.front(), nullptr});
      leads.back().to = best.front();
    }
    last_leader = leader;
  }
  // Curves that `auto` has placed share a load or two by chance.
  const bool were_placed = !panel.curves.front().points.front()->table(simulation, tables::saturation).empty();
  return were_placed && 2 * shared_places < panel.curves.front().points.size() ? std::vector<Lead>{} : leads;
}

std::optional<double> crossover(const Results& results, const Lead& before, const Lead& after,
                                const std::string& source, const Metric& metric) {
  if (before.curve == after.curve) return {};
  double last_x = 0;
  double last_gap = 0;
  for (const PointResult* point : before.curve->points) {
    const double x = number_on_x(results, point);
    const PointResult* rival = point_at(results, *after.curve, x);
    if (x < number_on_x(results, before.to) || rival == nullptr) continue;
    const auto costs = std::pair(cost_at(*point, source, metric), cost_at(*rival, source, metric));
    if (!costs.first || !costs.second) return {};
    const double gap = costs.second->value - costs.first->value;
    if (!std::isfinite(gap)) return {};
    if (gap <= 0) return std::lerp(last_x, x, last_gap / (last_gap - gap));
    std::tie(last_x, last_gap) = std::pair(x, gap);
  }
  return {};
}

Bracket saturation_of(const Results& results, const NamedCurve& curve, const std::string& source) {
  // Folders of formats 1 and 2 do not have the bracket that `auto` found, which was about this wide.
  constexpr Ratio searched_to = 0.02;
  const auto axis = results.x_axis();
  if (!axis || results.axes[*axis].key != results.system.load || results.system.limit.kind != Limit::Kind::saturation)
    return {};
  const PointResult& first = *curve.points.front();
  if (const auto limit = first.table(source, tables::saturation); !limit.empty()) {
    if (limit.size() == 3) return {limit[1].value, limit[2].value};
    const Ratio margin = source == simulation ? searched_to : 0;
    return {limit.front().value * (1 - margin), limit.front().value * (1 + margin)};
  }
  if (source != simulation) return {};
  Bracket bracket = Bracket::among(first.simulated.details);
  for (const PointResult* point : curve.points) {
    if (point->is_saturated()) bracket.high = std::min(bracket.high.value_or(infinity), point->load);
    if (is_stable(results, *point) && point->load < bracket.high.value_or(infinity))
      bracket.low = std::max(bracket.low.value_or(0), point->load);
  }
  return bracket;
}

bool is_below(const Bracket& one, const Bracket& other) {
  return one.high && other.low && *one.high <= *other.low && one.low != other.high;
}

}  // namespace weft
