#pragma once

#include "report/table.hpp"

// What the report and the terminal say of a real machine.

namespace weft {

/// How far each source is from it, apart for the rows that calibration used, and which measurements are odd.
[[nodiscard]] std::vector<std::string> measured_findings(const Results& results);

/// Each source's median error, curve by curve.
[[nodiscard]] Table measured_by_curve(const Results& results);

/// A row for each measurement of a metric. A very long table is cut off.
[[nodiscard]] Table measured_table(const Results& results, const Metric& metric);

/// In the system's order.
[[nodiscard]] std::vector<Metric> measured_metrics(const Results& results);

}  // namespace weft
