#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <boost/graph/compressed_sparse_row_graph.hpp>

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
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Connection, boost::no_property,
                                                   SwitchId, std::uint32_t>;

  /// `homes` has each node's host. The connections' ports are numbered here.
  Wiring(std::size_t switches, std::vector<SwitchId> homes, std::vector<Connection> connections);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] SwitchId host_of(NodeId node) const { return homes_[node]; }
  /// By node.
  [[nodiscard]] const std::vector<SwitchId>& hosts() const { return homes_; }
  /// By output port.
  [[nodiscard]] std::vector<Connection> outputs(SwitchId at) const;
  /// Where a packet stands. On a bus, which has several far ends, the routing must tell.
  [[nodiscard]] SwitchId place_of(const Header& header) const {
    return header.hops == 0 ? host_of(header.from) : far_ends_[header.arrived_by.channel];
  }

 private:
  Graph graph_;
  std::vector<SwitchId> homes_;
  std::vector<SwitchId> far_ends_;  ///< By channel.
};

}  // namespace weft
