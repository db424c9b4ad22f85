#pragma once

#include "sim/router/design.hpp"

namespace weft {

// The input-queued virtual-channel router of Dally and Towles. docs/reference/router.md has its rules.

/// Visits only the buffers in which something can move. It gives exactly what `plain_router` gives.
[[nodiscard]] std::unique_ptr<Switching> router(const Timing& timing, const RouterDesign& design);
/// Moves real flits through every buffer in every cycle. Throws if one overflows, or if a flit is out of order.
[[nodiscard]] std::unique_ptr<Switching> plain_router(const Timing& timing, const RouterDesign& design);

}  // namespace weft
