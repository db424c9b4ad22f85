#pragma once

#include "core/files.hpp"
#include "platforms/link.hpp"

namespace weft {

/// What SimGrid has made of a file, put right by what the file says: each route is a connected walk in travel order or
/// is missing, and the clusters' fat pipes and limiters are marked as such.
[[nodiscard]] PlatformContents corrected(PlatformContents platform, const Path& file);

}  // namespace weft
