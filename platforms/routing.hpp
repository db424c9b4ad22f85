#pragma once

#include <cstdint>
#include <vector>

#include "core/message.hpp"

namespace weft {

using ChannelId = std::uint32_t;
using Route = std::vector<ChannelId>;

inline constexpr ChannelId no_channel = ~ChannelId{0};

/// A way out of a switch.
struct Way {
  ChannelId channel = no_channel;
  std::uint32_t virtual_channel = 0;
};

/// What a switch reads from a packet to route it.
struct Header {
  NodeId from = 0;
  NodeId to = 0;
  std::uint32_t hops = 0;  ///< Taken so far.
  Way arrived_by{};        ///< No channel at the sender.

  [[nodiscard]] Header after(Way way) const { return {from, to, hops + 1, way}; }
};

/// Where packets may go. A routing is asked at each switch, and the switching rule picks among the ways that it offers.
class Routing {
 public:
  Routing() = default;
  Routing(const Routing&) = delete;
  Routing& operator=(const Routing&) = delete;
  virtual ~Routing() = default;

  /// The ways that the packet may take next, the preferred one first. None once it has arrived.
  [[nodiscard]] virtual std::vector<Way> ways_on(const Header& header) const = 0;
  /// No route has more channels.
  [[nodiscard]] virtual std::size_t most_hops() const = 0;

  /// Whether there is never more than one way, so that a whole route can be looked up at birth.
  [[nodiscard]] virtual bool is_fixed() const { return false; }
  /// Adds to `route` the channels that a packet takes through an empty fabric. The models go by these.
  virtual void extend(Route& route, NodeId from, NodeId to) const;
};

/// One route for each pair of nodes.
class FixedRouting : public Routing {
 public:
  [[nodiscard]] std::vector<Way> ways_on(const Header& header) const final;
  [[nodiscard]] bool is_fixed() const final { return true; }
  void extend(Route& route, NodeId from, NodeId to) const override = 0;
};

}  // namespace weft
