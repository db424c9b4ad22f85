#pragma once

#include "analytic/bands/coverage.hpp"
#include "analytic/model.hpp"

namespace weft {

/// The same curve, with a band round each metric whose error was measured on points of this kind.
[[nodiscard]] Curve with_bands(Curve curve, const Coverage& coverage);

}  // namespace weft
