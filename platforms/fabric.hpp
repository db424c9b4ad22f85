#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/units.hpp"

namespace weft {

struct Platform;

using NodeId = std::uint32_t;
using ChannelId = std::uint32_t;
using Route = std::vector<ChannelId>;

inline constexpr ChannelId no_channel = ~ChannelId{0};

/// One way over a link.
struct Channel {
  std::string name{};
  std::uint32_t group = 0;  ///< Its class, as an index into `Fabric::groups`.
  BytesPerSecond bandwidth = 0;
  Seconds overhead = 0;        ///< Adds to the time for which the channel is occupied.
  Seconds delay = 0;           ///< Follows that time, and occupies nothing.
  bool into_store = false;     ///< The buffer at its end never fills. That is so at the end of every route, too.
  bool into_gateway = false;   ///< That store joins two networks, and waits in it are reported apart.
  bool single_feeder = false;  ///< Every message on it comes from one and the same channel.
  bool is_fat_pipe = false;    ///< It carries any number of messages at once.

  [[nodiscard]] Seconds sending_time(Bytes size) const { return overhead + size / bandwidth; }
  [[nodiscard]] Seconds occupancy(Bytes size) const { return is_fat_pipe ? 0 : sending_time(size); }
};

class Routing {
 public:
  Routing() = default;
  Routing(const Routing&) = delete;
  Routing& operator=(const Routing&) = delete;
  virtual ~Routing() = default;

  /// Adds the channels from one node to another to the end of `route`.
  virtual void extend(Route& route, NodeId from, NodeId to) const = 0;
  /// No route has more channels.
  [[nodiscard]] virtual std::size_t most_hops() const = 0;
};

/// Channels and routes: all that the simulation and the models know of a platform.
struct Fabric {
  std::vector<Channel> channels{};
  std::vector<std::string> groups{};
  std::shared_ptr<const Routing> routing{};
  std::vector<std::string> nodes{};    ///< Their names, where the parameters do not tell how many there are.
  std::vector<std::uint32_t> zones{};  ///< By node, on a user's platform.

  /// A channel's class, and its name if that says more.
  [[nodiscard]] std::string label(ChannelId id) const {
    const Channel& channel = channels[id];
    return groups[channel.group] == channel.name ? channel.name : groups[channel.group] + " (" + channel.name + ")";
  }

  /// "a → b → a". A long cycle is cut short.
  [[nodiscard]] std::string cycle_in_words(const Route& cycle) const {
    constexpr std::size_t most_named = 16;
    std::string text;
    for (std::size_t i = 0; i < cycle.size() && i < most_named; ++i) text += channels[cycle[i]].name + " → ";
    return text + (cycle.size() > most_named ? "… → " : "") + channels[cycle.front()].name;
  }

  [[nodiscard]] Route route(NodeId from, NodeId to) const {
    Route hops;
    routing->extend(hops, from, to);
    return hops;
  }
};

}  // namespace weft
