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

}  // namespace weft
