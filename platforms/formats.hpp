#pragma once

#include <string>

#include "core/files.hpp"

namespace weft {

struct Platform;

[[nodiscard]] std::string simgrid_xml(const Platform& platform);
[[nodiscard]] std::string graphviz(const Platform& platform);

/// Refuses, with its line, what SimGrid would abort on or weft would ignore in a user's platform file.
void check_simgrid_xml(const Path& file);

}  // namespace weft
