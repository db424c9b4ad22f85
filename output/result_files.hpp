#pragma once

#include "output/folder.hpp"
#include "validate/results.hpp"

namespace weft {

/// Refuses a folder in which others' files stand where the results would go.
void claim_results(const Folder& folder);

/// `results.csv`, `details.csv`, `validity.csv`, `run.json` and any `designs.csv`, as one set. What belonged to the set
/// before is removed. If that had simulated values or designs that this one lacks, returns where it has been kept.
std::optional<Path> write_results(const Results& results, const Folder& folder, std::string_view designs = "");

/// Where a search keeps its results, so that they do not displace those of a run.
inline constexpr const char* search_folder = "saturation";

/// The results of a search in `search_folder`, and `saturation.csv` beside it, as one set.
std::optional<Path> write_search(const Results& results, const Folder& folder);

/// The text of `results.csv`, and that of a search's `saturation.csv`.
[[nodiscard]] std::string results_text(const Results& results);
[[nodiscard]] std::string saturation_text(const Results& results);

/// Refuses files that are cut short, or that are not of one set.
[[nodiscard]] Results read_results(const Path& folder);

/// Nothing if the folder has no whole set.
[[nodiscard]] std::optional<Results> results_in(const Folder& folder);

/// The lock of whoever draws the folder's report, or removes it. It is taken before that of the results.
[[nodiscard]] Path report_lock_of(const Folder& folder);

}  // namespace weft
