#pragma once

#include "analytic/model.hpp"
#include "core/systems/queue.hpp"

namespace weft::queue {

[[nodiscard]] std::vector<Model<Parameters>> models();

}  // namespace weft::queue
