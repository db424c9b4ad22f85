#pragma once

#include "validate/folder.hpp"
#include "validate/results.hpp"

namespace weft {

/// Refuses a folder in which others' files stand where the results would go.
void claim_results(const Folder& folder);

/// `results.csv`, `details.csv`, `validity.csv` and `run.json`.
void write_results(const Results& results, const Folder& folder);

/// Of the results of a search.
[[nodiscard]] std::string saturation_csv(const Results& results);

[[nodiscard]] Results read_results(const Path& folder);

}  // namespace weft
