#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "platforms/fabric.hpp"
#include "sim/ticks.hpp"

namespace weft {

using MessageId = std::uint64_t;

/// A channel, in ticks, for flits of one size.
struct Lane {
  Ticks crossing = 1;
  Ticks delay = 0;          ///< Wormhole switching leaves it to `Timing::take_out_flight`.
  std::int32_t buffer = 1;  ///< Flits that may have started on it and not yet on the next.
  bool into_store = false;
  bool into_gateway = false;
  bool single_feeder = false;
  bool is_fat_pipe = false;
};

/// A fabric in ticks, for messages of one size. Under store-and-forward a message is one flit.
struct Timing {
  [[nodiscard]] static Timing of(const Fabric& fabric, Bytes flit_size, std::size_t flits, std::size_t buffer);

  /// Wires hold no worm. Takes the fat pipes out of a route, and returns the time that they and all delays add.
  Ticks take_out_flight(Route& route) const;

  /// One state per lane, for a switching rule.
  template <class State>
  [[nodiscard]] std::vector<State> states() const {
    std::vector<State> all(lanes.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i].lane = lanes[i];
    return all;
  }

  TickScale scale;
  std::vector<Lane> lanes;
  std::int32_t flits;
  std::size_t most_hops;
  Bytes flit_size = 0;
  double slowest_trip = 0;     ///< In ticks. No lone message takes longer.
  bool defers_flight = false;  ///< Whether routes go through `take_out_flight`.
};

/// Where a message's header stood still.
struct Waits {
  Ticks source = 0;
  Ticks store = 0;     ///< At concentrators, dispatchers and the like.
  Ticks blocking = 0;  ///< Anywhere else.

  void add(std::size_t hop, bool in_gateway, Ticks wait) {
    Ticks& on_the_way = in_gateway ? store : blocking;
    (hop == 0 ? source : on_the_way) += wait;
  }
  bool operator==(const Waits&) const = default;
};

struct Delivery {
  MessageId id = 0;
  Ticks birth = 0;
  Ticks time = 0;
  Waits waits{};

  bool operator==(const Delivery&) const = default;
};

/// How long a channel has been held, and by how many messages.
struct Usage {
  Ticks held = 0;
  std::uint64_t messages = 0;
  Ticks stalled = 0;  ///< Not held, as the message next in line had no room at its end.
};

/// The rule by which messages move over channels. Claims of one instant are served by `tie_rank`, and
/// those of newborn messages last.
class Switching {
 public:
  Switching() = default;
  Switching(const Switching&) = delete;
  Switching& operator=(const Switching&) = delete;
  virtual ~Switching() = default;

  /// Runs every event up to and at `time`.
  virtual void run_until(Ticks time) = 0;
  /// A message is born at the time that the last `run_until` reached. Ids must rise.
  void send(MessageId id, Ticks now, std::span<const ChannelId> route) {
    if (route.empty())
      deliveries.push_back({id, now, now});
    else
      launch(id, now, route);
  }

  /// Messages whose time of delivery is not yet known.
  [[nodiscard]] virtual std::size_t travelling() const = 0;
  [[nodiscard]] virtual Usage usage(ChannelId channel, Ticks now) const = 0;
  /// Whether a message can keep a channel from others while it waits for something else.
  [[nodiscard]] virtual bool can_block() const { return true; }
  /// Channels whose holders wait for each other for good, each for the next. Empty if there are none.
  [[nodiscard]] virtual Route deadlock() const { return {}; }

  /// Grows as deliveries become known, which may be ahead of their time. The caller empties it.
  std::vector<Delivery> deliveries;

 private:
  virtual void launch(MessageId id, Ticks now, std::span<const ChannelId> route) = 0;
};

/// Wormhole switching at about one event per hop. It gives exactly what `flit_by_flit` gives.
[[nodiscard]] std::unique_ptr<Switching> wormhole(const Timing& timing);

/// Wormhole switching with an event for every flit on every channel.
[[nodiscard]] std::unique_ptr<Switching> flit_by_flit(const Timing& timing);

/// Store-and-forward switching with buffers that never fill, at one event per hop or fewer.
[[nodiscard]] std::unique_ptr<Switching> store_and_forward(const Timing& timing);

/// Store-and-forward switching in which a message waits for room. With room enough, it gives what the other gives.
[[nodiscard]] std::unique_ptr<Switching> store_and_forward_limited(const Timing& timing);

}  // namespace weft
