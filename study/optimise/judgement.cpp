#include "study/optimise/judgement.hpp"

#include <cmath>

namespace weft {
namespace {

bool holds(const Constraint& constraint, double quantity, double bound) {
  if (quantity == bound) return !constraint.is_strict;
  return (quantity < bound) == constraint.is_upper_bound;
}

Feasible is_met(const Constraint& constraint, const Interval& quantity, const Interval& bound) {
  const bool at_one_end = holds(constraint, quantity.low, bound.high);
  if (at_one_end != holds(constraint, quantity.high, bound.low)) return Feasible::unclear;
  return at_one_end ? Feasible::yes : Feasible::no;
}

}  // namespace

Ratio relative_gap(double value, double bound) {
  return bound == 0 || std::isinf(bound) ? std::abs(value) : std::abs(value / bound - 1);
}

Design judge(const DesignGoal& goal, const Quantities& known, Feasible is_stable, std::string judged_by) {
  Design design{.objective = goal.objective.over(known),
                .feasible = is_stable,
                .judged_by = std::move(judged_by),
                .shortfall = is_stable == Feasible::no ? infinity : 0};
  for (const Constraint& constraint : goal.constraints) {
    ConstraintCheck check{constraint.quantity.over(known), constraint.bound.over(known)};
    if (check.quantity && check.bound) {
      check.is_met = is_met(constraint, *check.quantity, *check.bound);
      if (!holds(constraint, check.quantity->value, check.bound->value))
        design.shortfall = std::max(design.shortfall, relative_gap(check.quantity->value, check.bound->value));
    }
    if (check.is_met != Feasible::yes && design.feasible != Feasible::no) design.feasible = check.is_met;
    design.constraints.push_back(check);
  }
  return design;
}

Design judge(const DesignGoal& goal, Quantities exact, const PointResult& simulated, const std::string& headline) {
  if (simulated.is_saturated()) return judge(goal, exact, Feasible::no, simulation);
  for (const auto& [metric, estimate] : simulated.simulated.metrics) {
    if (!estimate.interval) continue;
    exact[metric] = estimate.is_tentative ? Interval{estimate.interval->value, 0, infinity} : *estimate.interval;
  }
  const Estimate* main = simulated.estimate(headline);
  const bool has_settled = main != nullptr && main->interval && !main->is_tentative;
  return judge(goal, exact, has_settled ? Feasible::yes : Feasible::unclear, simulation);
}

}  // namespace weft
