#pragma once

#include "sim/ethernet/transport.hpp"
#include "sim/switching/slot_pool.hpp"

namespace weft::ethernet {

inline constexpr std::size_t cache_line = 64;

/// A packet turns into its own reply, and a sender's timers wait in the calendar as packets do.
struct alignas(cache_line) Packet {
  enum class Kind : std::uint8_t {
    data,
    trimmed,
    probe,  ///< Asks for an acknowledgement.
    ack,
    nack,
    pause,
    resume,
    loss_timer,
    pacing_timer,
    silence_timer,
  };

  // Switches need only the first cache line.
  [[no_unique_address]] Header header;  ///< Its last way is the channel that it is on, or waits for.
  Kind kind;
  bool is_marked;
  bool asks_for_ack;
  bool is_on_last_link;
  Entropy entropy;
  const ChannelId* route;  ///< The channels ahead of it. If it is null, each switch asks the routing.
  ChannelId input;
  Slot next;  ///< In its queue.
  std::int32_t size;
  Slot connection;

  PacketNumber number;
  Bytes counted;  ///< What it takes of its sender's window.
  Ticks sent;
  // A reply tells what has arrived.
  PacketNumber arrived;
  Bytes arrived_bytes;
  std::vector<Stamp> stamps;

  [[nodiscard]] bool is_timer() const { return kind >= Kind::loss_timer; }
};

/// A line of a pool's items, which are linked by their member `next`.
class SlotQueue {
 public:
  [[nodiscard]] bool empty() const { return first_ == no_slot; }
  [[nodiscard]] Slot first() const { return first_; }
  [[nodiscard]] Slot last() const { return last_; }

  template <class Item>
  void push(Slot slot, SlotPool<Item>& pool) {
    pool[slot].next = no_slot;
    (empty() ? first_ : pool[last_].next) = slot;
    last_ = slot;
  }
  template <class Item>
  Slot pop(const SlotPool<Item>& pool) {
    return std::exchange(first_, pool[first_].next);
  }

 private:
  Slot first_ = no_slot;
  Slot last_ = no_slot;
};

}  // namespace weft::ethernet
