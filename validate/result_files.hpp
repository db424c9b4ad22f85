#pragma once

#include "validate/folder.hpp"
#include "validate/results.hpp"

namespace weft {

/// Refuses a folder in which others' files stand where the results would go.
void claim_results(const Folder& folder);

/// `results.csv`, `details.csv`, `validity.csv` and `run.json`, as one set.
void write_results(const Results& results, const Folder& folder);

/// Where a search keeps its results, so that they do not displace those of a run.
inline constexpr const char* search_folder = "saturation";

/// The results of a search in `search_folder`, and `saturation.csv` beside it, as one set.
void write_search(const Results& results, const Folder& folder);

/// The text of `results.csv`, and that of a search's `saturation.csv`.
[[nodiscard]] std::string results_text(const Results& results);
[[nodiscard]] std::string saturation_text(const Results& results);

/// Refuses files that are cut short, or that are not of one set.
[[nodiscard]] Results read_results(const Path& folder);

}  // namespace weft
