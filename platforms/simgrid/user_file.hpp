#pragma once

#include <string>

#include "core/files.hpp"

namespace weft {

/// A user's platform file as SimGrid can load it, with every element on its original line. Spellings that SimGrid
/// would refuse or misread are put right, and what weft cannot follow is refused.
[[nodiscard]] std::string checked_simgrid_xml(const Path& file);

}  // namespace weft
