#pragma once

#include "workloads/availability/records.hpp"

namespace weft {

/// Reads a table of events or of intervals, by its header's names where it has one. Refuses one that may be read in two
/// ways.
void read_log_table(const Path& file, Records& records);

}  // namespace weft
