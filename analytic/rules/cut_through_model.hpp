#pragma once

#include "analytic/messages/flow_graph.hpp"
#include "analytic/model.hpp"
#include "core/cut_through_settings.hpp"
#include "workloads/message_sizes.hpp"

namespace weft {

struct PacketFabric {
  CutThroughSettings settings;
  MessageSizes sizes;
  std::map<VcClass, std::uint32_t> vcs;  ///< Of each class.
  /// By class of channel: the chance that a packet crosses a channel that another of its message does. Empty if a
  /// message has one route.
  std::vector<Ratio> together{};
};

/// `PacketFabric::together` for a routing that chooses for each packet, from a fixed sample of its routes.
[[nodiscard]] std::vector<Ratio> shares_of_common_channels(const Fabric& fabric);

/// The mean latency of a message that meets no other. The textbook's leaves the credit loop out.
[[nodiscard]] MessageLatency lone_messages(const FlowGraph& graph, const PacketFabric& fabric, bool with_credits);

/// The model of cut-through switching, along the rate of messages. The graph's orbits are classes of virtual channel.
[[nodiscard]] Curve cut_through_model(FlowGraph graph, const PacketFabric& fabric);

}  // namespace weft
