#pragma once

#include "validate/folder.hpp"
#include "validate/results.hpp"

namespace weft {

/// `results.csv`, `details.csv` and `run.json`.
void write_results(const Results& results, const Folder& folder);
[[nodiscard]] Results read_results(const Path& folder);

}  // namespace weft
