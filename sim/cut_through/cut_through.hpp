#pragma once

#include "core/cut_through_settings.hpp"
#include "sim/switching/switching.hpp"

namespace weft {

struct CutThroughDesign {
  CutThroughSettings settings;
  std::uint32_t virtual_channels;
  bool routes_each_packet;  ///< Or else the packets of a message share their choices by chance.
  bool sizes_vary;
};

/// In ticks for a full packet. The usual message has `message_size`.
[[nodiscard]] Timing cut_through_timing(const Fabric& fabric, Bytes message_size, const CutThroughDesign& design,
                                        ClockRange range);

// Lossless packet switching with credits. docs/cut-through.md has its rules.

/// Takes one event per packet and hop unless credits run short. It gives exactly what `plain_cut_through` gives.
[[nodiscard]] std::unique_ptr<Switching> cut_through(const Timing& timing, const CutThroughDesign& design);
/// Has an event for every arrival, credit and free channel, and works nothing out ahead. Throws if a buffer overflows.
[[nodiscard]] std::unique_ptr<Switching> plain_cut_through(const Timing& timing, const CutThroughDesign& design);

}  // namespace weft
