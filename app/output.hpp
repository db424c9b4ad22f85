#pragma once

#include "app/options.hpp"
#include "app/progress.hpp"
#include "report/html/page.hpp"
#include "study/calibrate/calibrate.hpp"
#include "validate/designs.hpp"

namespace weft {

// What a command shows and leaves behind once it has its results.

/// Refuses, before any work, a folder in which others' files are in the way.
[[nodiscard]] Folder claimed_folder(const Path& path, const Options& options);

/// Notes the command and its time.
void stamp(Results& results, const Options& options, const Stopwatch& watch);

/// Tells where the results that a folder had before have gone, if they were kept.
void tell_of_earlier(const std::optional<Path>& kept);

/// Stamps the results, and writes their files.
void save(Results& results, const Options& options, const Folder& folder, const Stopwatch& watch);

void print(const Results& results);
void print(const DesignSearch& search);
void print(const Calibration& calibration, const Results& results);

/// Writes the report unless none is wanted. If gnuplot is missing, it warns and the page has no plots. If gnuplot
/// fails, the command fails too.
[[nodiscard]] Exit write_report(const std::function<Page()>& page, const Options& options, const Folder& folder);

/// Names failed points and broken requirements on standard error.
[[nodiscard]] Exit verdict_on(const Results& results);

}  // namespace weft
