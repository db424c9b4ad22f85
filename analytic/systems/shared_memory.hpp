#pragma once

#include "analytic/model.hpp"
#include "core/systems/shared_memory.hpp"

namespace weft::shared_memory {

[[nodiscard]] std::vector<Model<Parameters>> models();

}  // namespace weft::shared_memory
