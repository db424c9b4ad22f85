#pragma once

#include "sim/cut_through/design.hpp"

namespace weft {

// Lossless packet switching with credits. docs/reference/cut-through.md has its rules.

/// Takes one event per packet and hop unless credits run short. It gives exactly what `plain_cut_through` gives.
[[nodiscard]] std::unique_ptr<Switching> cut_through(const Timing& timing, const CutThroughDesign& design);
/// Has an event for every arrival, credit and free channel, and works nothing out ahead. Throws if a buffer overflows.
[[nodiscard]] std::unique_ptr<Switching> plain_cut_through(const Timing& timing, const CutThroughDesign& design);

}  // namespace weft
