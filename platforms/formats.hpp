#pragma once

#include <string>
#include <string_view>

namespace weft {

struct Fabric;
struct Platform;

/// SimGrid needs one, and no system computes with it.
inline constexpr std::string_view host_speed = "1Gf";

[[nodiscard]] std::string simgrid_xml(const Platform& platform);
[[nodiscard]] std::string graphviz(const Platform& platform);
/// For a platform of which only the routes are known: hosts and channels, and which leads to which.
[[nodiscard]] std::string graphviz(const Fabric& fabric);

}  // namespace weft
