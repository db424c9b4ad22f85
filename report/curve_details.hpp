#pragma once

#include "report/html/page.hpp"
#include "validate/results.hpp"

namespace weft {

/// Adds what there is to show of each curve's heaviest point: the fabric, the terms, the timeline and the busiest
/// channels. Of more than two curves the reader picks one.
void add_curve_details(Page& page, const Results& results);

}  // namespace weft
