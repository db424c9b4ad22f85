#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "platforms/link.hpp"
#include "platforms/routing.hpp"

namespace weft {

struct Platform;
class NamedTopology;
class Servers;
class Wiring;

/// Only a named topology tells its hosts' own channels from the others.
enum class ChannelRole : std::uint8_t { unknown, injection, ejection, between_switches };

/// Where a host joins the fabric.
struct Port {
  ChannelId injection;
  ChannelId ejection;
};

/// One way over a link.
struct Channel {
  std::string name{};
  std::uint32_t link = 0;   ///< As an index into `Platform::links`, where weft has laid the platform out.
  std::uint32_t group = 0;  ///< Its class, as an index into `Fabric::groups`.
  BytesPerSecond bandwidth = 0;
  Seconds overhead = 0;        ///< Adds to the time for which the channel is occupied.
  Seconds delay = 0;           ///< Follows that time, and occupies nothing.
  Ratio loss = 0;              ///< Of packets, where a file gives it.
  bool into_store = false;     ///< The buffer at its end never fills. That is so at the end of every route, too.
  bool into_gateway = false;   ///< That store joins two networks, and waits in it are reported apart.
  bool single_feeder = false;  ///< Every message on it comes from one and the same channel.
  bool is_fat_pipe = false;    ///< It carries any number of messages at once.
  ChannelRole role = ChannelRole::unknown;
  /// A limiter is crossed at the same time as a cable beside it, which has this bandwidth.
  BytesPerSecond beside = infinity;

  [[nodiscard]] bool is_limiter() const { return beside < infinity; }
  /// Rather than a limiter, or a distance in a Vivaldi zone.
  [[nodiscard]] bool is_cable() const { return !is_limiter() && bandwidth < boundless_bandwidth; }
  /// It is too fast to hold any message back.
  [[nodiscard]] bool is_idle_limiter() const { return is_limiter() && is_fat_pipe; }
  [[nodiscard]] Seconds sending_time(Bytes size) const { return overhead + size / bandwidth; }
  /// The part of the sending time that adds nothing to a trip.
  [[nodiscard]] Seconds overlap(Bytes size) const { return std::min(sending_time(size), size / beside); }
  /// What the channel adds to the trip of a lone message or flit.
  [[nodiscard]] Seconds passage(Bytes size) const { return sending_time(size) - overlap(size) + delay; }
  [[nodiscard]] Seconds occupancy(Bytes size) const { return is_fat_pipe ? 0 : sending_time(size); }
};

/// Channels, the switches that they join, and routing: all that the simulation and the models know of a platform.
struct Fabric {
  std::vector<Channel> channels{};
  std::vector<std::string> groups{};
  std::shared_ptr<const Wiring> wiring{};
  std::shared_ptr<const Routing> routing{};
  std::vector<std::string> nodes{};    ///< The hosts' names.
  std::vector<std::uint32_t> zones{};  ///< By node, on a user's platform.
  HostLayout layout{};
  bool lacks_routes = false;  ///< Some pair of nodes has none, and its route is empty.
  // Of a named topology. Otherwise they are empty.
  std::shared_ptr<const NamedTopology> topology{};
  std::vector<std::vector<Port>> ports{};    ///< By node.
  std::shared_ptr<const Servers> servers{};  ///< If there are any, the topology is that of one plane among their NICs.

  /// Of all its ports, or a GPU's share of its server's NICs, or else of the first cable on its routes. 0 if it has no
  /// route.
  [[nodiscard]] BytesPerSecond host_bandwidth(NodeId host) const;

  /// A channel's class, and its name if that says more.
  [[nodiscard]] std::string label(ChannelId id) const;
  /// "a → b → a". A long cycle is cut short.
  [[nodiscard]] std::string cycle_in_words(const Route& cycle) const;
  /// Hosts of one zone are nearer to each other than to any other. Where all share one zone, the hops count. The result
  /// refers to this fabric.
  [[nodiscard]] Hosts hosts() const;

  [[nodiscard]] Route route(NodeId from, NodeId to) const {
    Route hops;
    routing->extend(hops, from, to);
    return hops;
  }
};

}  // namespace weft
