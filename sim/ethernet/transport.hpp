#pragma once

// All that a transport sees of the fabric, and all that it can ask of it. Each is a file in sim/transports/.

#include <memory>
#include <span>

#include "core/random.hpp"
#include "core/systems/network.hpp"
#include "platforms/routing.hpp"

namespace weft::ethernet {

/// A connection's packets are numbered from 0, through all its messages.
using PacketNumber = std::uint64_t;
/// Switches hash it to choose a packet's path.
using Entropy = std::uint16_t;

/// What a switch writes into a packet as it starts to send it.
struct Stamp {
  ChannelId channel;
  BytesPerSecond bandwidth;
  Seconds time;
  Bytes sent;    ///< On that channel so far.
  Bytes queued;  ///< Behind the packet.
};

/// What a sender learns from an acknowledgement, or from a negative one.
struct Feedback {
  Seconds now;
  Seconds round_trip;
  Bytes bytes;                ///< That it newly acknowledges, or that were trimmed.
  Bytes in_flight;            ///< Without those.
  PacketNumber acknowledged;  ///< All before this one are.
  PacketNumber sent;          ///< All before this one have been.
  bool is_marked;
  Entropy entropy;
  std::span<const Stamp> stamps;
};

/// The sender of one connection. This one sends as fast as it can. Bytes are payload under go-back-N, and count headers
/// too under selective recovery.
class CongestionControl {
 public:
  CongestionControl() = default;
  CongestionControl(const CongestionControl&) = delete;
  CongestionControl& operator=(const CongestionControl&) = delete;
  virtual ~CongestionControl() = default;

  virtual void acknowledged(const Feedback& /*feedback*/) {}
  virtual void trimmed(const Feedback& /*feedback*/) {}
  /// Packets are spaced by their size over this. It first runs the timers that are due, which so cost no events.
  virtual BytesPerSecond rate(Seconds /*now*/) { return infinity; }
  [[nodiscard]] virtual bool has_window_for(Bytes /*in_flight*/, Bytes /*next*/) const { return true; }
  /// Under selective recovery, the receiver answers after at most so much.
  [[nodiscard]] virtual Bytes bytes_per_ack() const { return 0; }
  /// Under a routing that chooses for each packet.
  virtual Entropy next_entropy(Random& random) { return random.below(std::numeric_limits<Entropy>::max()); }
};

/// ECN: the chance of a mark rises from 0 at a queue of `from` to `top` at one of `to`. Above that it is 1.
struct Marking {
  Bytes from = infinity;
  Bytes to = infinity;
  Ratio top = 0;
};

/// The longest route of the fabric, for which windows are sized.
struct LongestRoute {
  Seconds latency = 0;   ///< Of its links and switches, one way.
  Seconds per_byte = 0;  ///< The sending times on all its links.

  /// Of a packet and its acknowledgement, which together have this size.
  [[nodiscard]] Seconds round_trip(Bytes size) const { return 2 * latency + size * per_byte; }
};

struct Transport {
  /// The transport outlives what this returns.
  std::function<std::unique_ptr<CongestionControl>(BytesPerSecond line_rate)> connect;
  std::function<Marking(BytesPerSecond link)> marking = [](BytesPerSecond) { return Marking{}; };
  bool needs_stamps = false;
  /// Only one that trims has this. An output holds so much, with the packet that it is sending.
  std::function<Bytes(BytesPerSecond link)> queue_limit{};
  Seconds timeout = 1e-3;
};

/// A `connect` for a control that is made from some constants and its line rate.
template <class Control, class Constants>
[[nodiscard]] auto connections_of(Constants constants) {
  return [shared = std::make_shared<const Constants>(std::move(constants))](BytesPerSecond line_rate) {
    return std::make_unique<Control>(*shared, line_rate);
  };
}

/// A key whose value holds at 100 Gb/s.
[[nodiscard]] inline Parameter scaling_key(std::string key, Unit unit, std::string preset, const std::string& help) {
  return {.key = std::move(key),
          .unit = unit,
          .preset = std::move(preset),
          .range = {.excludes_low = unit == Unit::bytes_per_second},
          .help = help + ", at 100 Gb/s"};
}

[[nodiscard]] inline Parameter share_key(std::string key, std::string preset, std::string help) {
  return {.key = std::move(key),
          .unit = Unit::ratio,
          .preset = std::move(preset),
          .range = {0, 1, true},
          .help = std::move(help)};
}

[[nodiscard]] inline Parameter time_key(std::string key, std::string preset, std::string help) {
  return {.key = std::move(key),
          .unit = Unit::seconds,
          .preset = std::move(preset),
          .range = {1e-9, 1},
          .help = std::move(help)};
}

}  // namespace weft::ethernet
