#pragma once

#include "app/commands.hpp"
#include "app/progress.hpp"
#include "app/study.hpp"
#include "validate/page.hpp"

namespace weft {

// What a command shows and leaves behind once it has its results.

/// Refuses, before any work, a folder in which others' files are in the way.
[[nodiscard]] Folder claimed_folder(const Path& path, const Options& options);

/// Notes the command and its time, and writes the result files.
void save(Results& results, const Options& options, const Folder& folder, const Stopwatch& watch);

void warn_of(const Study& study);

void print(const Results& results);

/// Unless no report is wanted. Without gnuplot it warns, and the page has no plots.
void write_report(const std::function<Page()>& page, const Options& options, const Folder& folder);

/// Names failed points and broken requirements on standard error.
[[nodiscard]] Exit verdict_on(const Results& results);

}  // namespace weft
