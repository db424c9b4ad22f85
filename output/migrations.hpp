#pragma once

#include "output/folder.hpp"
#include "validate/results.hpp"

namespace weft {

// Each brings results that have been read from a folder one format further.

/// Format 1 has no checksums. This refuses its tables if their structure shows that they are cut short.
void migrate_from_format_1(const Results& results, const Folder& folder);

/// Format 2 has the coordinates of each picture in the items of a table `picture`.
void migrate_from_format_2(Results& results);
/// It also has an estimate's flags only at the start of its note. They are needed while its row is read.
void take_flags_from_note(Estimate& estimate);

}  // namespace weft
