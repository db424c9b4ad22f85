#pragma once

#include "analytic/model.hpp"
#include "core/systems/optical_switch.hpp"

namespace weft::optical_switch {

[[nodiscard]] std::vector<Model<Parameters>> models();

}  // namespace weft::optical_switch
