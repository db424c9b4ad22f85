#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/grid_size.hpp"
#include "core/units.hpp"

namespace weft {

/// What sends and receives messages: a host, or one of its cores.
using NodeId = std::uint32_t;
/// Messages are numbered from 0, in the order of their birth.
using MessageId = std::uint64_t;
using JobId = std::uint16_t;
using ConnectionId = std::uint32_t;
inline constexpr ConnectionId no_connection = ~ConnectionId{0};
/// A NIC's number in its server.
using Rail = std::uint8_t;
inline constexpr Rail own_nic = 255;
/// Kinds of message that have buffers of their own. A host's router serves the highest first.
using VirtualNetwork = std::uint8_t;
inline constexpr std::size_t most_virtual_networks = 4;

struct Message {
  MessageId id = 0;
  NodeId from = 0;
  NodeId to = 0;
  Bytes size = 0;
  /// The messages of one connection make the same choices by chance, and so keep to one path.
  ConnectionId connection = no_connection;
  JobId job = 0;                       ///< The workload that is told of its delivery.
  VirtualNetwork virtual_network = 0;  ///< Under a rule with virtual channels.
  Rail rail = own_nic;                 ///< The NIC by which it leaves one server, and enters the other.

  bool operator==(const Message&) const = default;
};

/// What the hosts' numbers say of their places, on a named topology.
struct HostLayout {
  GridSize grid{};  ///< Empty unless the hosts stand on one.
  NodeId hosts_per_cell = 1;
  NodeId hosts_per_group = 0;  ///< Of a dragonfly.
  bool has_switches = false;   ///< Whether each host hangs on one.
};

/// All that a workload may know of a fabric.
struct Hosts {
  std::vector<std::string> names;
  /// In any unit: only its order counts.
  std::function<std::size_t(NodeId from, NodeId to)> distance;
  HostLayout layout{};
  std::function<BytesPerSecond(NodeId)> bandwidth{};  ///< Of its link, or its share of its server's NICs.
  std::vector<bool> is_taken{};                       ///< By another job. It is empty if there is none.
};

/// What a system calls the stores between its networks, as in `concentrator_wait`. Nothing if it has none.
using StoreName = std::optional<std::string>;

}  // namespace weft
