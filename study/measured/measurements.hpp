#pragma once

#include "study/scenario/scenario.hpp"

namespace weft {

/// Reads the files under `measured:`, and sets what they imply of keys that the scenario leaves out. If it has no
/// sweep, their rows become its points.
void take_measurements(Scenario& scenario);

}  // namespace weft
