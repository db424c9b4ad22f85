#pragma once

#include "app/commands.hpp"
#include "app/progress.hpp"
#include "app/study.hpp"
#include "report/page.hpp"

namespace weft {

// What a command shows and leaves behind once it has its results.

/// Refuses, before any work, a folder in which others' files are in the way.
[[nodiscard]] Folder claimed_folder(const Path& path, const Options& options);

/// Notes the command and its time.
void stamp(Results& results, const Options& options, const Stopwatch& watch);

/// Stamps the results, and writes their files.
void save(Results& results, const Options& options, const Folder& folder, const Stopwatch& watch);

void warn_of(const Study& study);

void print(const Results& results);

/// Unless no report is wanted. If gnuplot is missing or fails it warns, and the page has no plots. Only the latter is a
/// failure.
[[nodiscard]] Exit write_report(const std::function<Page()>& page, const Options& options, const Folder& folder);

/// Names failed points and broken requirements on standard error.
[[nodiscard]] Exit verdict_on(const Results& results);

}  // namespace weft
