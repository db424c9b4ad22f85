#pragma once

#include "report/plot.hpp"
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

/// Whether the measured rows differ in so many keys that they make no curves.
[[nodiscard]] bool are_scattered(const Results& results);
/// weft's values against the machine's.
[[nodiscard]] std::vector<Plot> scatter_figure(const Results& results, const Metric& metric);

}  // namespace weft
