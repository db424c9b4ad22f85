#pragma once

#include "sim/ethernet/congestion_meter.hpp"
#include "sim/ethernet/packet.hpp"
#include "sim/ethernet/shared_buffers.hpp"
#include "sim/switching/switching.hpp"

namespace weft::ethernet {

/// What is at the ends of the fabric.
class Endpoints {
 public:
  Endpoints() = default;
  Endpoints(const Endpoints&) = delete;
  Endpoints& operator=(const Endpoints&) = delete;
  virtual ~Endpoints() = default;

  /// A host's port is free. `no_slot` if it has nothing to send.
  virtual Slot next_packet(ChannelId port, Ticks now) = 0;
  /// A packet has reached its host, or a timer is due.
  virtual void receive(Slot slot, Ticks now) = 0;
  virtual void lose(Slot slot, Ticks now) = 0;
};

/// Links, and store-and-forward switches with output queues that mark, and either pause or trim. A packet costs one
/// event for each hop, and one more where another waits behind it.
class Switches {
 public:
  /// All must outlive it.
  Switches(const Timing& timing, const Design& design, Endpoints& hosts);

  /// It may move all packets.
  Slot new_packet();
  void set_timer(Slot slot, Ticks time) { calendar_.push(time, ticket_for(slot)); }
  /// Writes down the channels that an oblivious routing gives a packet after its first.
  void trace(Header header, std::span<ChannelId> route);
  /// The host has a packet for this port.
  void poll(ChannelId channel, Ticks now);
  /// It goes ahead of the host's data.
  void send_reply(Slot slot, Ticks now);

  /// A link that is out loses all that crosses it.
  void take_state(const LinkState& links);

  void run_until(Ticks time);
  [[nodiscard]] Ticks next_event() const { return calendar_.next_event(); }
  [[nodiscard]] Ticks sending_time(ChannelId channel, Bytes size) const {
    return 1 + static_cast<Ticks>(size * ports_[channel].ticks_per_byte - 0.5);
  }
  [[nodiscard]] Usage usage(ChannelId channel, Ticks now) const;
  /// Paused channels whose packets all wait for paused channels, each for the next. Empty if there are none.
  [[nodiscard]] Route cycle_of_pauses() const;
  [[nodiscard]] bool has_drawn() const { return has_drawn_; }

  SlotPool<Packet> packets;
  CongestionMeter meter;

 private:
  /// The sending end of a channel. What every packet needs comes first.
  struct alignas(cache_line) Output {
    SlotQueue queue;
    SlotQueue urgent;  ///< A host's replies, and all headers where queues trim.
    Bytes queued = 0;  ///< Without those.
    Ticks free_at = 0;
    double ticks_per_byte = 0;
    Ticks delay = 0;         ///< With that of the switch at its end.
    Slot sending = no_slot;  ///< If that is data.
    std::int32_t sending_size = 0;
    bool has_event = false;  ///< At `free_at`.
    bool leaves_host = false;
    bool enters_host = false;
    bool is_paused = false;
    bool has_sent_pause = false;  ///< Its last frame has told the opposite channel to pause.
    bool owes_frame = false;

    Bytes sent = 0;
    Bytes limit = infinity;
    Usage usage;
    Marking marking;
    Ratio loss = 0;
    Ticks paused_at = 0;
    Ticks frame_due = 0;  ///< When that frame arrives.
  };

  [[nodiscard]] const void* first_in_line(ChannelId channel) const;
  Calendar::Ticket ticket_for(Slot slot);
  void arrive(Slot slot, Ticks now);
  void set_paused(ChannelId channel, bool is_paused, Ticks now);
  [[nodiscard]] Way next_way(Header& header);
  void enqueue(Slot slot, Ticks now);
  Slot trim_one(Output& output, Slot newcomer);
  void end_sending(ChannelId channel, Ticks now);
  void send_next(ChannelId channel, Ticks now);
  Slot pause_frame(ChannelId channel);
  void transmit(ChannelId channel, Slot slot, Ticks now);
  [[nodiscard]] BytesPerSecond bandwidth_of(ChannelId channel) const;
  void leave_buffer(ChannelId channel, Packet& packet, Ticks now);
  void tell_upstream(ChannelId input, Ticks now);
  void mark(Packet& packet, const Output& output);
  void drop(Slot slot, Ticks now);
  bool chance(Ratio probability);

  const Timing* timing_;
  const Design* design_;
  Endpoints* hosts_;
  const Routing* routing_;
  Routing::Choice choice_;
  bool trims_;
  bool has_loss_ = false;
  const LinkState* links_ = nullptr;  ///< Null unless there are events.
  std::vector<Output> ports_;         ///< By channel.
  SharedBuffers buffers_;
  Calendar calendar_;  ///< Its slots are the channels, and after them the packets.
  Ticks now_ = 0;
  std::uint64_t events_ = 0;
  Random random_;
  bool has_drawn_ = false;
  Ways ways_;
};

}  // namespace weft::ethernet
