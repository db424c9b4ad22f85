#pragma once

#include <vector>

#include "core/demand.hpp"
#include "platforms/fabric.hpp"

namespace weft {

/// The channels from one part of a fabric to the rest, and the flow that must cross them under any routing.
struct Cut {
  std::vector<ChannelId> channels;
  double flow = 0;
};

/// The cut round all that is nearer to a channel's start than to its end. In a mesh it runs straight across.
[[nodiscard]] Cut cut_at(ChannelId channel, const Fabric& fabric, const Demand& demand);

}  // namespace weft
