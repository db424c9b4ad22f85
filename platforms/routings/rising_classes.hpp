#pragma once

#include "platforms/fabric.hpp"

namespace weft {

/// A fabric with fixed routes, made fit for routers. Its routes get classes of virtual channel that rise wherever a
/// cycle could close. A host that is more than the end of one link gets a router of its own, with a channel each way.
[[nodiscard]] Fabric with_routers(const Fabric& fabric);

/// The same routes with rising classes alone.
[[nodiscard]] Fabric with_rising_classes(const Fabric& fabric);

}  // namespace weft
