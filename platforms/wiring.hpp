#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "platforms/routing.hpp"

namespace weft {

/// A host or a switch.
using SwitchId = std::uint32_t;

/// A fabric as a graph: its vertices are hosts and switches, and each edge is a channel from an output port to an input
/// port. A bus is one channel on several edges. A switch's ports are numbered in the order of its connections.
class Wiring {
 public:
  struct Connection {
    SwitchId from = 0;
    SwitchId to = 0;
    ChannelId channel = 0;
    std::uint32_t output_port = 0;
    std::uint32_t input_port = 0;
  };

  /// `homes` has each node's host. The connections' ports are numbered here.
  Wiring(std::size_t switches, std::vector<SwitchId> homes, std::vector<Connection> connections);

  [[nodiscard]] SwitchId size() const { return static_cast<SwitchId>(first_outputs_.size() - 1); }
  /// By the switch that they leave, and then by output port.
  [[nodiscard]] const std::vector<Connection>& connections() const { return connections_; }
  [[nodiscard]] SwitchId host_of(NodeId node) const { return homes_[node]; }
  /// By node.
  [[nodiscard]] const std::vector<SwitchId>& hosts() const { return homes_; }
  /// By output port.
  [[nodiscard]] std::span<const Connection> outputs(SwitchId at) const {
    return std::span(connections_).first(first_outputs_[at + 1]).subspan(first_outputs_[at]);
  }
  /// Where a packet stands. On a bus, which has several far ends, the routing must tell.
  [[nodiscard]] SwitchId place_of(const Header& header) const {
    return header.hops == 0 ? host_of(header.from) : far_ends_[header.arrived_by.channel];
  }

 private:
  std::vector<Connection> connections_;
  std::vector<std::uint32_t> first_outputs_;  ///< By switch, and one more.
  std::vector<SwitchId> homes_;
  std::vector<SwitchId> far_ends_;  ///< By channel.
};

}  // namespace weft
