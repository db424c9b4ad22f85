#pragma once

#include "validate/folder.hpp"
#include "validate/results.hpp"

namespace weft {

/// A folder of format 1 has no checksums. This refuses its tables if their structure shows that they are cut short.
void check_first_format(const Results& results, const Folder& folder);

}  // namespace weft
