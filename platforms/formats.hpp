#pragma once

#include <string>

#include "core/files.hpp"

namespace weft {

struct Fabric;
struct Platform;

/// SimGrid needs one, and no system computes with it.
inline constexpr std::string_view host_speed = "1Gf";

[[nodiscard]] std::string simgrid_xml(const Platform& platform);
[[nodiscard]] std::string graphviz(const Platform& platform);
/// For a platform of which only the routes are known: hosts and channels, and which leads to which.
[[nodiscard]] std::string graphviz(const Fabric& fabric);

/// A user's platform file as SimGrid can load it. Refuses, with its line, what SimGrid would abort on or weft would
/// ignore.
[[nodiscard]] std::string checked_simgrid_xml(const Path& file);

}  // namespace weft
