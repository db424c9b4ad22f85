#pragma once

#include <span>

#include "core/picture.hpp"
#include "platforms/fabric.hpp"

namespace weft {

/// More could not be told apart on a page.
inline constexpr std::size_t most_hosts_drawn = 256;

/// Every channel of a small fabric, and the classes of channel of a large one. A large platform file has no classes,
/// and gets an empty picture. `utilisations` goes by channel.
[[nodiscard]] Picture picture_of(const Fabric& fabric, std::span<const Ratio> utilisations);

}  // namespace weft
