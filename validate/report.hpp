#pragma once

#include "validate/page.hpp"
#include "validate/results.hpp"

namespace weft {

[[nodiscard]] Page report_of(const Results& results);

}  // namespace weft
