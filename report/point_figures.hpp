#pragma once

#include "report/plot.hpp"
#include "validate/results.hpp"

// Plots of one point's details. Each gives one plot, or none if there is nothing to show.

namespace weft {

/// One quantity of a table: a bar for each item and source. If there are many items, only the largest are drawn.
[[nodiscard]] std::vector<Plot> breakdown_figure(const Results& results, const PointResult& point,
                                                 const std::string& table);

/// The top of the scale that all pictures of a run share.
[[nodiscard]] Ratio highest_utilisation(const Results& results);

/// The table `fabric`: the fabric, coloured by utilisation.
[[nodiscard]] std::vector<Plot> fabric_figure(const Results& results, const PointResult& point, Ratio top_of_scale);

/// The table `series`.
[[nodiscard]] std::vector<Plot> series_figures(const Results& results, const PointResult& point);

/// The table `timeline`: a row of coloured spans for each rank.
[[nodiscard]] std::vector<Plot> timeline_figure(const Results& results, const PointResult& point);

}  // namespace weft
