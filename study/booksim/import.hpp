#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"

namespace weft {

/// The scenario that means the same as a BookSim 2 configuration, with a cycle of 1 ns. `overrides` are `KEY=VALUE`, as
/// on BookSim's command line. Refuses by name each setting that would change the result and has no counterpart.
[[nodiscard]] std::string scenario_from_booksim(const Path& file, const std::vector<std::string>& overrides);

}  // namespace weft
