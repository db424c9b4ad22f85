#pragma once

#include "study/scenario/error_list.hpp"
#include "study/scenario/scenario.hpp"
#include "study/scenario/yaml.hpp"

namespace weft {

/// Adds the model of one entry under `models:` to the scenario.
void read_user_model(const Node& node, Scenario& scenario, ErrorList& errors);

}  // namespace weft
