#pragma once

#include "app/scenario/faults.hpp"
#include "app/scenario/scenario.hpp"
#include "app/scenario/yaml.hpp"

namespace weft {

/// Adds the model of one entry under `models:` to the scenario.
void read_user_model(const Node& node, Scenario& scenario, Faults& faults);

}  // namespace weft
