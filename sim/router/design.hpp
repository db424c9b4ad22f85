#pragma once

#include "core/router_settings.hpp"
#include "sim/switching/switching.hpp"

namespace weft {

/// What every router of a fabric has.
struct RouterDesign {
  RouterSettings settings;
  std::uint32_t virtual_channels;
  std::int32_t buffer;  ///< The flits of one virtual channel.
};

/// A fabric in cycles. Each host must have a channel of its own each way, with a router at its other end.
[[nodiscard]] Timing router_timing(const Fabric& fabric, Bytes flit_size, std::size_t flits,
                                   const RouterDesign& design);

}  // namespace weft
