#pragma once

#include "sim/ethernet/design.hpp"
#include "sim/ethernet/packet.hpp"

namespace weft::ethernet {

/// How both ends of a connection get every packet across, once and in order.
class Recovery {
 public:
  enum class Reply { none, ack, nack };

  Recovery() = default;
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  virtual ~Recovery() = default;

  // The sender.
  /// The packet whose turn it is.
  [[nodiscard]] virtual PacketNumber next() const = 0;
  /// That one has left, and counts so much toward the window.
  virtual void send(Bytes counted) = 0;
  /// Takes a reply, or a loss timer. Returns the bytes that it newly acknowledges.
  virtual Bytes hear(const Packet& reply) = 0;
  /// Nothing is under way, and some packets are not acknowledged. Returns whether to ask for an acknowledgement.
  virtual bool time_out() = 0;
  [[nodiscard]] Bytes in_flight() const { return sent_bytes_ - acknowledged_bytes_; }
  [[nodiscard]] PacketNumber acknowledged() const { return acknowledged_; }

  // The receiver.
  virtual Reply receive(const Packet& packet, Seconds now) = 0;
  /// All before this one have.
  [[nodiscard]] PacketNumber arrived() const { return arrived_; }
  [[nodiscard]] Bytes arrived_bytes() const { return arrived_bytes_; }

 protected:
  Bytes take_acknowledgement(const Packet& reply);

  Bytes sent_bytes_ = 0;
  PacketNumber acknowledged_ = 0;
  Bytes acknowledged_bytes_ = 0;
  PacketNumber arrived_ = 0;
  Bytes arrived_bytes_ = 0;
};

[[nodiscard]] inline bool is_selective(const Design& design) {
  return design.trims() || design.settings.recovery == EthernetSettings::Recovery::selective;
}
[[nodiscard]] std::unique_ptr<Recovery> make_recovery(const Design& design, Bytes bytes_per_ack);

}  // namespace weft::ethernet
