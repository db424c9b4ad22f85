#pragma once

#include "platforms/fabric.hpp"
#include "platforms/routings/flows.hpp"
#include "workloads/traffic.hpp"

namespace weft {

/// Channels that share a flow which has no other way.
struct Cut {
  ChannelId channel = no_channel;  ///< One of them.
  double flow_per_bandwidth = 0;
};

/// Of a named topology under uniform traffic, where the flows give only the mean of each class of channel: the
/// narrowest of the cuts round each switch with hosts, and above each switch without any.
[[nodiscard]] Cut narrowest_cut(const Fabric& fabric, const Traffic& traffic, const Flows& flows);

}  // namespace weft
