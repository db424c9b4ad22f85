#pragma once

#include "study/simulator.hpp"
#include "validate/designs.hpp"

namespace weft {

/// Unless the scenario says otherwise.
void prefer_common_random_numbers(Scenario& scenario);

/// The best of the scenario's points by its `optimise` section. If the observer stops it, there is no winner.
[[nodiscard]] DesignSearch optimise(Scenario scenario, const Folder& folder, SimulatorOptions options,
                                    Observer& observer);

}  // namespace weft
