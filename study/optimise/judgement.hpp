#pragma once

#include "study/scenario/design_goal.hpp"
#include "validate/designs.hpp"

namespace weft {

/// A constraint is met if it holds over the whole of the intervals, and missed if it holds nowhere in them. `is_stable`
/// is one more constraint, which every design must meet.
[[nodiscard]] Design judge(const DesignGoal& goal, const Quantities& known, Feasible is_stable, std::string judged_by);

/// The same by a simulation, whose values join the exact ones.
[[nodiscard]] Design judge(const DesignGoal& goal, Quantities exact, const PointResult& simulated,
                           const std::string& headline);

/// How far apart two values are, as a share of the second.
[[nodiscard]] Ratio relative_gap(double value, double bound);

}  // namespace weft
