#pragma once

#include "study/scenario/scenario.hpp"

namespace weft {

/// Where a search along a key starts at a point: at the value in force, be it given or derived from other keys.
[[nodiscard]] double start_along(const Parameter& along, const Scenario& scenario, const Values& values);

}  // namespace weft
