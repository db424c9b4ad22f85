#pragma once

#include "core/files.hpp"

namespace weft {

struct Platform;

/// Refuses a copy of the platform's file in which anything but the links' bandwidths and latencies was changed, added
/// or removed, and names it. The order of the elements is free.
void check_edited_file(const Platform& platform, const Path& file);

}  // namespace weft
