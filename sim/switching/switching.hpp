#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/switching/timed_queue.hpp"
#include "sim/switching/timing.hpp"

namespace weft {

class CongestionMeter;
class Scheduler;
class Throughput;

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
  Message message{};
  Ticks birth = 0;
  Ticks time = 0;    ///< When it left its last channel.
  Ticks flight = 0;  ///< Follows that, and is what `Timing::take_out_flight` took out.
  Waits waits{};
  bool is_departure = false;  ///< Then `time` is when its last byte left the host, and its delivery is yet to come.

  [[nodiscard]] Ticks arrival() const { return time + flight; }
  bool operator==(const Delivery&) const = default;
};

/// How long a channel has been held, and by how many messages.
struct Usage {
  Ticks held = 0;
  std::uint64_t messages = 0;
  Ticks stalled = 0;  ///< Not held, as the message next in line had no room at its end.
};

/// A fabric whose links slow down, fail and return during a run.
struct LinkState {
  std::vector<Ratio> shares;  ///< By channel: what it has of its bandwidth now.
  std::shared_ptr<const Routing> routing;
  std::size_t changes_to_come = 0;  ///< Those that may bring a link or a route back.
};

/// The rule by which messages move over channels. It takes a message with its ends and size, asks the fabric's routing
/// for the way, and tells of the delivery. Claims of one instant are served by `tie_rank`, and those of newborn
/// messages last.
class Switching {
 public:
  Switching() = default;
  Switching(const Switching&) = delete;
  Switching& operator=(const Switching&) = delete;
  virtual ~Switching() = default;

  /// A message is born at `now`, up to which all events have been run. Ids must rise.
  virtual void send(const Message& message, Ticks now) = 0;
  // A rule that keeps a calendar of its own has these two. One that does not sets timers on `scheduler`.
  /// Runs every event up to and at `time`.
  virtual void run_until(Ticks /*time*/) {}
  /// `end_of_time` if there is none.
  [[nodiscard]] virtual Ticks next_event() const { return end_of_time; }

  /// Runs up to the next delivery, in order of arrival, and returns it. Nothing if none arrives by `time`.
  std::optional<Delivery> next_delivery(Ticks time);

  /// Messages whose time of delivery is not yet known.
  [[nodiscard]] virtual std::size_t travelling() const = 0;
  [[nodiscard]] virtual Usage usage(ChannelId channel, Ticks now) const = 0;
  /// Whether a message can keep a channel from others while it waits for something else.
  [[nodiscard]] virtual bool can_block() const { return true; }
  /// Whether each message under way adds to the cost of the others.
  [[nodiscard]] virtual bool slows_with_backlog() const { return false; }
  /// Channels whose holders wait for each other for good, each for the next. Empty if there are none.
  [[nodiscard]] virtual Route deadlock() const { return {}; }
  [[nodiscard]] virtual std::string deadlock_in_words(const Fabric& fabric) const {
    return "worms wait for each other on " + fabric.cycle_in_words(deadlock());
  }
  /// Under a transport: whether it has left anything to chance, such as a path or a mark.
  [[nodiscard]] virtual bool has_drawn() const { return false; }

  // Only a rule that follows events has the next three.
  /// Before the first message. It counts the payload that crosses the topology. Both outlive its use.
  virtual void follow(const LinkState& /*links*/, Throughput& /*throughput*/) {}
  virtual void links_changed(Ticks /*now*/) {}
  /// A message of job 0 that has no way, and will get none.
  [[nodiscard]] virtual std::optional<Message> cut_off() const { return {}; }

  // Only a rule with a transport has the next three.
  [[nodiscard]] virtual CongestionMeter* congestion() { return nullptr; }
  [[nodiscard]] virtual bool acknowledges(const Message& /*message*/) const { return false; }
  /// It may be empty. The time is since the message's birth.
  std::function<void(const Message&, Ticks)> on_acknowledged;

  /// Grows as deliveries become known, which may be ahead of their time and out of order. A caller to whom that does
  /// not matter takes them from here and empties it, which is quicker than `next_delivery`.
  std::vector<Delivery> deliveries;
  /// Whether departures are among them. Wormhole switching tells of none.
  bool tells_departures = false;
  /// It is set before the first message. A timer may be set in `send`, or by another timer.
  Scheduler* scheduler = nullptr;

 protected:
  void depart(const Message& message, Ticks time) {
    if (tells_departures) deliveries.push_back({.message = message, .time = time, .is_departure = true});
  }

 private:
  TimedQueue<Delivery> in_order_;
};

using SwitchingRule = std::function<std::unique_ptr<Switching>(const Timing&)>;

/// A rule, and a fabric in its ticks.
struct TimedRule {
  Timing timing;
  SwitchingRule rule;
};

// The fast paths need a fixed routing. Their plain twins also follow one that offers several ways, and take that with
// the fewest messages on or before it. None of the four has virtual channels. The timing must outlive each.

/// Wormhole switching at about one event per hop. It gives exactly what `flit_by_flit` gives.
[[nodiscard]] std::unique_ptr<Switching> wormhole(const Timing& timing);

/// Wormhole switching with an event for every flit on every channel.
[[nodiscard]] std::unique_ptr<Switching> flit_by_flit(const Timing& timing);

/// Store-and-forward switching with buffers that never fill, at one event per hop or fewer.
[[nodiscard]] std::unique_ptr<Switching> store_and_forward(const Timing& timing);

/// Store-and-forward switching in which a message waits for room. With room enough, it gives what the other gives.
[[nodiscard]] std::unique_ptr<Switching> store_and_forward_limited(const Timing& timing);

}  // namespace weft
