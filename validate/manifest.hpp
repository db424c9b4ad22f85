#pragma once

#include <string>

#include "core/files.hpp"
#include "validate/results.hpp"

namespace weft {

/// `run.json`: everything but the estimates and the predictions.
[[nodiscard]] std::string manifest_of(const Results& results);
[[nodiscard]] Results read_manifest(const Path& file);

}  // namespace weft
