#pragma once

#include "study/measured/measured_rows.hpp"
#include "study/system.hpp"

namespace weft {

/// A table whose columns are the system's keys and metrics.
void read_measured_table(const Path& file, const System& system, MeasuredRows& found);

}  // namespace weft
