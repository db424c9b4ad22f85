#pragma once

#include "analytic/model.hpp"
#include "core/systems/dynamic_table.hpp"

namespace weft::dynamic_table {

[[nodiscard]] std::vector<Model<Parameters>> models();

}  // namespace weft::dynamic_table
