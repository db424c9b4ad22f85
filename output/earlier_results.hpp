#pragma once

#include "output/folder.hpp"
#include "validate/results.hpp"

namespace weft {

// What becomes of a folder's results when others take their place.

/// Whether `next` has every simulated value of `earlier`, at a point with the same seed.
[[nodiscard]] bool has_all_simulated(const Results& next, const Results& earlier);

/// Copies the folder's tables and `run.json` to a results folder `earlier/N`, and returns its path.
Path keep_earlier_results(const Folder& folder);

/// Removes `report.html` and the plots, as far as they are weft's.
void remove_report(const Folder& folder);

}  // namespace weft
