#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/message.hpp"
#include "core/mixed.hpp"

namespace weft {

using ChannelId = std::uint32_t;
using Route = std::vector<ChannelId>;

inline constexpr ChannelId no_channel = ~ChannelId{0};

/// A channel's virtual channels are shared out among classes. A routing avoids deadlock by the class that it names.
using VcClass = std::uint16_t;
inline constexpr VcClass any_class = 0xFFFF;

/// A way out of a switch.
struct Way {
  ChannelId channel = no_channel;
  VcClass vc_class = 0;
  bool is_escape = false;      ///< It is taken only when no other way is open.
  VirtualNetwork network = 0;  ///< The packet's. The switching rule sets it, and no routing reads it.

  bool operator==(const Way&) const = default;
};

using Ways = std::vector<Way>;

/// Virtual channels that are numbered in a row.
struct VcRange {
  std::uint32_t first = 0;
  std::uint32_t count = 1;
};

inline constexpr std::uint32_t no_detour = ~std::uint32_t{0};

/// What a switch reads from a packet to route it.
struct Header {
  NodeId from = 0;
  NodeId to = 0;
  std::uint32_t hops = 0;            ///< Taken so far.
  Way arrived_by{};                  ///< No channel at the sender.
  std::uint32_t detour = no_detour;  ///< The intermediate host of Valiant routing.
  std::uint64_t draw = 0;            ///< A random number, from which all its choices by chance follow.
  Rail rail = own_nic;
  VirtualNetwork network = 0;

  [[nodiscard]] Header after(Way way) const { return {from, to, hops + 1, way, detour, draw, rail, network}; }
  /// One of `count` ways at this hop.
  [[nodiscard]] std::size_t pick(std::size_t count) const { return count == 1 ? 0 : mixed(draw, hops + 1) % count; }
};

/// The packets that queue for a way, or in the buffer at its end. Under `any_class`, those of the whole channel.
using QueueLength = std::function<double(Way)>;

/// Where packets may go. A routing is asked at each switch, and the switching rule picks among the ways that it offers.
class Routing {
 public:
  enum class Choice {
    by_chance,  ///< Each way is as likely, whatever the load.
    by_detour,  ///< The same, but for `choose_minimal_or_valiant`.
    by_room,    ///< The way with the most room.
  };

  Routing() = default;
  Routing(const Routing&) = delete;
  Routing& operator=(const Routing&) = delete;
  virtual ~Routing() = default;

  /// Adds the ways that the packet may take next, the preferred one first. None once it has arrived.
  virtual void add_ways(const Header& header, Ways& ways) const = 0;
  [[nodiscard]] virtual bool has_arrived(const Header& header) const { return ways_on(header).empty(); }
  /// Whether there is a way on. Only failures during a run can leave none. It gives up a detour that has none.
  virtual bool reaches(Header& /*header*/) const { return true; }
  /// No route has more channels.
  [[nodiscard]] virtual std::size_t most_hops() const = 0;
  [[nodiscard]] virtual Choice choice() const = 0;

  /// The header of a newborn packet.
  [[nodiscard]] virtual Header header_for(NodeId from, NodeId to, std::uint64_t draw) const {
    return {.from = from, .to = to, .draw = draw};
  }
  [[nodiscard]] Header header_of(const Message& message, std::uint64_t draw) const {
    Header header = header_for(message.from, message.to, draw);
    header.rail = message.rail;
    header.network = message.virtual_network;
    return header;
  }
  /// The copies of the fabric. Draws that follow each other take them in turn.
  [[nodiscard]] virtual std::uint32_t planes() const { return 1; }
  /// The hops that bring a packet to the topology's first switch.
  [[nodiscard]] virtual std::uint32_t hops_to_topology() const { return 1; }
  /// At that switch, gives up the header's detour unless the queues make it worth while.
  virtual void choose_minimal_or_valiant(Header& /*header*/, const QueueLength& /*queue*/) const {}

  /// The fewest virtual channels with which it cannot deadlock.
  [[nodiscard]] virtual VcClass classes() const { return 1; }
  /// A class's share of that many.
  [[nodiscard]] virtual VcRange vcs_of(VcClass vc_class, std::uint32_t virtual_channels) const;
  /// Whether the other ways lean on escape ways. A packet may then take them only if all of it finds room, or the
  /// buffer is empty, as its header could not reach an escape from behind another packet.
  [[nodiscard]] virtual bool has_escapes() const { return false; }

  /// Sets the first of `ways` to those that the packet takes next by chance, as far as they fit, and moves the header
  /// past them. Returns how many they are.
  virtual std::size_t follow_by_chance(Header& header, std::span<Way> ways) const;
  /// Adds to `route` the channels of the preferred way.
  virtual void extend(Route& route, NodeId from, NodeId to) const;
  /// Adds those that this packet takes by chance.
  virtual void extend_by_chance(Route& route, Header header) const;

  [[nodiscard]] bool is_oblivious() const { return choice() == Choice::by_chance; }
  [[nodiscard]] Ways ways_on(const Header& header) const {
    Ways ways;
    add_ways(header, ways);
    return ways;
  }
};

/// One route for each pair of nodes.
class FixedRouting : public Routing {
 public:
  void add_ways(const Header& header, Ways& ways) const override;
  [[nodiscard]] Choice choice() const final { return Choice::by_chance; }
  void extend(Route& route, NodeId from, NodeId to) const override = 0;
  std::size_t follow_by_chance(Header& header, std::span<Way> ways) const final;
  void extend_by_chance(Route& route, Header header) const final { extend(route, header.from, header.to); }
};

}  // namespace weft
