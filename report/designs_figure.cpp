#include "report/designs_figure.hpp"

#include <cmath>

namespace weft {
namespace {

using Style = Trace::Style;

/// The constraint that alone rules out the most designs that would beat the winner.
std::size_t binding_constraint(const DesignSearch& search) {
  std::vector<std::pair<std::size_t, std::size_t>> alone_and_at_all(search.constraints.size());
  for (const Design& design : search.designs) {
    if (search.best && design.objective &&
        !search.is_better(design.objective->value, search.designs[*search.best].objective.value().value))
      continue;
    const auto met = std::ranges::count(design.constraints, Feasible::yes, &ConstraintCheck::is_met);
    for (std::size_t i = 0; i < design.constraints.size(); ++i) {
      if (design.constraints[i].is_met != Feasible::no) continue;
      if (met + 1 == std::ssize(design.constraints)) ++alone_and_at_all[i].first;
      ++alone_and_at_all[i].second;
    }
  }
  return static_cast<std::size_t>(std::ranges::max_element(alone_and_at_all) - alone_and_at_all.begin());
}

/// From the design that meets the constraint best, through each that improves the objective.
Trace front_of(std::vector<Trace::Point> points, const DesignSearch& search, bool is_upper_bound) {
  std::ranges::sort(points, {}, [&](const Trace::Point& point) {
    return std::pair(is_upper_bound ? point.x : -point.x, search.maximises ? -point.y.value : point.y.value);
  });
  Trace front{.style = Style::steps, .colour = 2, .label = "front"};
  for (const Trace::Point& point : points)
    if (front.points.empty() || search.is_better(point.y.value, front.points.back().y.value))
      front.points.push_back(point);
  return front;
}

void add_front_and_bound(Plot& plot, const DesignSearch& search, const DesignSearch::Constraint& constraint,
                         double bound, const std::vector<Trace::Point>& designs) {
  const auto [left, right] = std::ranges::minmax(designs, {}, &Trace::Point::x);
  plot.x.logarithmic = left.x > 0 && bound > 0 && right.x > 20 * left.x;
  plot.traces.push_back(front_of(designs, search, constraint.is_upper_bound));
  plot.traces.emplace_back(Trace{.style = Style::bound, .pattern = 1, .label = constraint.text}).add(bound, 0);
}

}  // namespace

Plot designs_figure(const DesignSearch& search) {
  const bool has_constraint = !search.constraints.empty();
  const std::size_t binding = binding_constraint(search);
  Plot plot{
      .name = "designs", .title = search.results.title, .x = {"point"}, .y = {"objective", search.objective.unit}};
  plot.caption =
      "Each mark is a design. None that was simulated or predicted is better on both axes than those on the front.";
  if (search.objective.unit != Unit::none) plot.y.label = search.objective.text;
  if (has_constraint) plot.x = {search.constraints[binding].quantity.text, search.constraints[binding].quantity.unit};
  Trace predicted{.style = Style::markers, .pattern = 1, .label = "not simulated"};
  Trace simulated{.style = Style::markers, .colour = 0, .label = "simulated"};
  Trace best{.style = Style::highlight, .colour = 1, .label = "best"};
  std::vector<Trace::Point> all;
  std::optional<double> bound;
  for (std::size_t i = 0; i < search.designs.size(); ++i) {
    const Design& design = search.designs[i];
    if (design.is_repeat || !design.objective || !std::isfinite(design.objective->half_width())) continue;
    auto x = static_cast<double>(i);
    if (has_constraint) {
      const ConstraintCheck& check = design.constraints[binding];
      const auto missed = std::ranges::count(design.constraints, Feasible::no, &ConstraintCheck::is_met);
      if (!check.quantity || missed > (check.is_met == Feasible::no ? 1 : 0) || std::isinf(design.shortfall)) continue;
      x = check.quantity->value;
      if (check.bound && (!bound || search.best == i)) bound = check.bound->value;
    }
    all.push_back({x, *design.objective, search.results.label(search.results.points.at(i))});
    (design.judged_by == simulation ? simulated : predicted).points.push_back(all.back());
    if (search.best == i) best.points.push_back(all.back());
  }
  plot.traces = {predicted, simulated, best};
  if (bound) add_front_and_bound(plot, search, search.constraints[binding], *bound, all);
  std::erase_if(plot.traces, [](const Trace& trace) { return trace.points.empty(); });
  return plot;
}

}  // namespace weft
