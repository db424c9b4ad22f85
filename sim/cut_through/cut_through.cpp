// A packet that is first in line and sure of room is booked onto its channel at once, for the time when that is free.
// Its credit is then known too, and waits at the channel before until someone needs it. So a hop takes one event. Only
// a channel whose first packet lacks room has events of its own.

#include "sim/cut_through/cut_through.hpp"

#include <array>
#include <bit>
#include <span>

#include "sim/cut_through/credits.hpp"
#include "sim/cut_through/packets.hpp"
#include "sim/switching/slot_pool.hpp"
#include "sim/switching/way_choice.hpp"

namespace weft {
namespace {

/// In the calendar, the slots from here on stand for channels.
constexpr Slot first_port_slot = 1U << 23U;

/// About so many packets and ports fit into the processor's nearer caches.
constexpr std::size_t items_in_cache = 3000;

/// A buffer's number: that of its channel, and then in a few bits its own at that channel.
using BufferId = std::uint32_t;
constexpr BufferId no_buffer = ~BufferId{0};

struct alignas(64) Port {
  Ticks free_at = 0;
  Ticks latency = 0;
  double ticks_per_byte = 0;
  Ticks booked = 0;
  Ticks unbooked = 0;  ///< The time that the waiting packets will take.
  std::uint64_t packets = 0;
  bool is_cable = true;
  bool is_fat_pipe = false;
  Credits credits;
  Ticks alarm = end_of_time;  ///< Its next event.
};

struct Stalls {
  Ticks total = 0;
  Ticks since = 0;  ///< When the port's packets began to wait.
};

/// What the near end of a channel knows of a buffer, and the packets that wait for it.
struct Buffer {
  ByteCount room = 0;
  ByteCount promised = 0;  ///< To packets that have chosen it, and are not yet booked.
  Slot first = no_slot;
  Slot last = no_slot;
};

struct alignas(64) Packet {
  /// The buffers that it will take next, as far as they are known, and then `no_buffer`.
  std::array<BufferId, 8> route;
  Bytes size;
  Calendar::Ticket ticket;
  std::uint32_t room;   ///< What it takes up in a buffer.
  BufferId held;        ///< The buffer in which it does.
  std::uint16_t place;  ///< In `route`.
  std::uint16_t last;   ///< The place of its last hop, if that is known.
  bool is_promised;     ///< It has chosen its way, and waits.
  bool has_crossed_cable;
  bool is_first;

  Ticks head_arrival;
  Ticks tail_arrival;
  Ticks ready;
  Ticks crossing;
  Ticks blocked;  ///< In all, since it left its host.
  std::uint64_t place_in_line;
  Slot transfer;
  Slot behind;

  [[nodiscard]] BufferId way() const { return route[place]; }
  [[nodiscard]] bool is_at_last_hop() const { return place == last; }
  [[nodiscard]] ByteCount needs() const { return is_at_last_hop() ? 0 : room; }
};

/// A message under way.
struct Transfer {
  Delivery delivery;
  std::uint32_t packets;
  std::uint32_t made;
  std::uint32_t undelivered;
  Slot behind;  ///< At its host, under in-order injection.
};

struct Host {
  Slot last = no_slot;
  Ticks free_at = 0;
};

class CutThrough final : public Switching {
 public:
  CutThrough(const Timing& timing, const CutThroughDesign& design)
      : routing_(timing.fabric->routing.get()),
        rules_(timing, design),
        ports_(timing.channels.size()),
        stalls_(ports_.size()),
        hosts_(rules_.is_in_order() ? timing.fabric->nodes.size() : 0) {
    buffers_.resize(ports_.size() << buffer_bits_);
    for (ChannelId id = 0; id < ports_.size(); ++id) {
      const Channel& channel = timing.fabric->channels[id];
      ports_[id].latency = timing.channels[id].delay;
      ports_[id].ticks_per_byte = timing.scale.per_second() / channel.bandwidth;
      ports_[id].is_cable = channel.is_cable();
      ports_[id].is_fat_pipe = channel.is_fat_pipe;
      if (!channel.is_cable()) least_switch_delay_ = 0;
      for (std::uint32_t buffer = 0; buffer < rules_.buffers_per_channel(); ++buffer)
        buffers_[first_buffer(id) + buffer].room = rules_.capacity(id, buffer);
    }
  }

  void send(const Message& message, Ticks now) override {
    now_ = now;
    const Slot slot = transfers_.add();
    const std::uint32_t packets = rules_.packets_of(message);
    transfers_[slot] = {{.message = message, .birth = now}, packets, 0, packets, no_slot};
    if (rules_.is_in_order()) {
      Host& host = hosts_[message.from];
      if (const Slot before = std::exchange(host.last, slot); before != no_slot) {
        transfers_[before].behind = slot;
        return;
      }
      if (host.free_at > now) return make_packet_at(slot, host.free_at);
    }
    arrive(make_packet(slot, now));
  }

  void run_until(Ticks time) override {
    events_.run_until(time, [this](Slot slot, Ticks when) {
      now_ = when;
      if (outgrows_cache_) fetch_ahead();
      if (slot < first_port_slot) return arrive(slot);
      if (Port& port = ports_[slot - first_port_slot]; port.alarm == when) {
        port.alarm = end_of_time;
        serve(slot - first_port_slot);
      }
    });
  }

  [[nodiscard]] Ticks next_event() const override { return events_.next_event(); }
  [[nodiscard]] std::size_t travelling() const override { return transfers_.size(); }
  [[nodiscard]] Usage usage(ChannelId id, Ticks now) const override {
    const Port& port = ports_[id];
    const Ticks stalling = port.unbooked > 0 ? std::max<Ticks>(0, now - std::max(port.free_at, stalls_[id].since)) : 0;
    return {port.booked - std::max<Ticks>(0, port.free_at - now), port.packets, stalls_[id].total + stalling};
  }

 private:
  [[nodiscard]] auto credit_taker(ChannelId channel) {
    return
        [buffers = &buffers_[channel << buffer_bits_]](Credit credit) { buffers[credit.buffer].room += credit.bytes; };
  }
  [[nodiscard]] BufferId first_buffer(ChannelId channel) const { return channel << buffer_bits_; }
  [[nodiscard]] BufferId buffer_of(Way way) const { return first_buffer(way.channel) + rules_.buffer_of(way); }
  [[nodiscard]] ChannelId channel_of(BufferId buffer) const { return buffer >> buffer_bits_; }

  /// A large fabric is far larger than the processor's caches. So this asks for the packet of a later event, and for
  /// the channels of a sooner one.
  /// Unless it is inlined, g++ takes it for a function with no effect, and drops it.
  [[gnu::always_inline]] void fetch_ahead() const {
    if (const Slot later = events_.upcoming(Calendar::foresight); later < first_port_slot) {
      __builtin_prefetch(&packets_[later].route);
      __builtin_prefetch(&packets_[later].head_arrival);
    }
    const Slot sooner = events_.upcoming(Calendar::foresight / 2);
    if (sooner >= first_port_slot) return;
    const Packet& packet = packets_[sooner];
    if (packet.way() != no_buffer) {
      __builtin_prefetch(&ports_[channel_of(packet.way())]);
      __builtin_prefetch(&buffers_[packet.way()]);
    }
    if (packet.held == no_buffer || packet.is_at_last_hop()) {
      __builtin_prefetch(&transfers_[packet.transfer].delivery.message);
      __builtin_prefetch(&transfers_[packet.transfer].undelivered);
    }
    if (packet.held == no_buffer) return;
    const auto* behind = reinterpret_cast<const char*>(&ports_[channel_of(packet.held)]);
    for (const int line : {0, 64}) __builtin_prefetch(behind + line);
    __builtin_prefetch(&buffers_[packet.held]);
  }

  Slot make_packet(Slot owner, Ticks time) {
    const Slot slot = packets_.add();
    if (slot >= first_port_slot)
      refuse("more than {} packets are under way at once; lower buffer_size, or raise packet_size", first_port_slot);
    Transfer& transfer = transfers_[owner];
    const Message& message = transfer.delivery.message;
    const std::uint32_t index = transfer.made++;
    Packet& packet = packets_[slot];
    if (slot == headers_.size()) {
      headers_.emplace_back();
      outgrows_cache_ = headers_.size() + ports_.size() > items_in_cache;
    }
    headers_[slot] = rules_.header_of(message, index);
    packet.size = rules_.size_of(message, index, transfer.packets);
    packet.room = static_cast<std::uint32_t>(PacketRules::room_for(packet.size));
    packet.ticket = Calendar::ticket_of(PacketRules::number_of(message, index), slot);
    packet.head_arrival = packet.tail_arrival = time;
    packet.blocked = 0;
    packet.held = no_buffer;
    packet.transfer = owner;
    packet.place = 0;
    packet.route[0] = no_buffer;
    packet.is_promised = packet.has_crossed_cable = false;
    packet.is_first = index == 0;
    return slot;
  }

  void make_packet_at(Slot owner, Ticks time) {
    const Slot slot = make_packet(owner, time);
    events_.push(time, packets_[slot].ticket);
  }

  /// Takes in the credits that are back by then.
  void collect(ChannelId channel, Ticks time) { ports_[channel].credits.collect(time, credit_taker(channel)); }

  Way roomiest_way(const Header& header, ByteCount needed) {
    ways_.clear();
    routing_->add_ways(header, ways_);
    for (Way& way : ways_) way.network = header.network;
    if (ways_.size() == 1) return ways_.front();
    return *roomiest(ways_, header, [&](Way way) {
      collect(way.channel, now_);
      const Buffer& buffer = buffers_[buffer_of(way)];
      return rank_by_room(*routing_, way, buffer.room - buffer.promised, needed);
    });
  }

  void choose_minimal_or_valiant(Header& header) {
    routing_->choose_minimal_or_valiant(header, [this](Way way) {
      collect(way.channel, now_);
      return rules_.queue_for(way, [&](std::uint32_t number) {
        const Buffer& buffer = buffers_[first_buffer(way.channel) + number];
        return buffer.room - buffer.promised;
      });
    });
  }

  /// Finds the packet's ways, up to the next that depends on the queues.
  void find_route(Packet& packet, Header& header) {
    std::array<Way, std::tuple_size_v<decltype(packet.route)> - 1> ways;
    std::size_t count = 1;
    if (choice_ == Routing::Choice::by_room) {
      header = header.after(ways[0] = roomiest_way(header, packet.room));
    } else {
      const std::uint32_t weighs_at = choice_ == Routing::Choice::by_detour ? routing_->hops_to_topology() : 0;
      if (weighs_at > 0 && header.hops == weighs_at) choose_minimal_or_valiant(header);
      count = routing_->follow_by_chance(header, std::span(ways).first(header.hops < weighs_at ? 1 : ways.size()));
    }
    for (std::size_t i = 0; i < count; ++i) {
      ways[i].network = header.network;
      packet.route[i] = buffer_of(ways[i]);
    }
    packet.place = 0;
    packet.route[count] = no_buffer;
    packet.last = static_cast<std::uint16_t>(routing_->has_arrived(header) ? count - 1 : packet.route.size());
  }

  void arrive(Slot slot) {
    Packet& packet = packets_[slot];
    if (packet.is_promised) return line_up(slot);
    if (packet.way() == no_buffer) find_route(packet, headers_[slot]);
    const Port& port = ports_[channel_of(packet.way())];
    packet.crossing = crossing_of(packet.size, port.ticks_per_byte);
    const Ticks delay = port.is_cable && packet.has_crossed_cable ? rules_.switch_delay() : 0;
    packet.ready = std::max(now_, std::max(packet.head_arrival, packet.tail_arrival - packet.crossing) + delay);
    if (packet.ready == now_ && port.unbooked == 0 && has_room(packet)) return book(packet, slot);
    packet.is_promised = true;
    buffers_[packet.way()].promised += packet.needs();
    if (packet.ready > now_) return events_.push(packet.ready, packet.ticket);
    line_up(slot);
  }

  void line_up(Slot slot) {
    Packet& packet = packets_[slot];
    const ChannelId channel = channel_of(packet.way());
    Port& port = ports_[channel];
    if (port.unbooked == 0) {
      if (has_room(packet)) return book_as_promised(slot);
      stalls_[channel].since = now_;
    }
    Buffer& buffer = buffers_[packet.way()];
    packet.behind = no_slot;
    packet.place_in_line = places_in_line_++;
    (buffer.first == no_slot ? buffer.first : packets_[buffer.last].behind) = slot;
    buffer.last = slot;
    port.unbooked += packet.crossing;
    if (buffer.first == slot) serve(channel);
  }

  /// By the time that its channel is free.
  bool has_room(const Packet& packet) {
    const Buffer& buffer = buffers_[packet.way()];
    if (buffer.room >= packet.room || packet.is_at_last_hop()) return true;
    const ChannelId channel = channel_of(packet.way());
    // A routing that looks at the buffers must not see credits before their time.
    collect(channel, choice_ == Routing::Choice::by_chance ? std::max(now_, ports_[channel].free_at) : now_);
    return buffer.room >= packet.room;
  }

  /// The buffer whose first packet goes next, if that is known by now.
  Buffer* next_to_go(ChannelId channel) {
    const bool is_free = ports_[channel].free_at <= now_;
    Buffer* earliest = nullptr;
    for (Buffer& buffer : std::span(buffers_).subspan(first_buffer(channel), rules_.buffers_per_channel())) {
      if (buffer.first == no_slot || (is_free && !has_room(packets_[buffer.first]))) continue;
      if (earliest == nullptr || packets_[buffer.first].place_in_line < packets_[earliest->first].place_in_line)
        earliest = &buffer;
    }
    return earliest != nullptr && has_room(packets_[earliest->first]) ? earliest : nullptr;
  }

  void serve(ChannelId channel) {
    Port& port = ports_[channel];
    while (port.unbooked > 0) {
      Buffer* buffer = next_to_go(channel);
      if (buffer == nullptr) break;
      const Slot slot = std::exchange(buffer->first, packets_[buffer->first].behind);
      port.unbooked -= packets_[slot].crossing;
      stalls_[channel].total += std::max<Ticks>(0, now_ - std::max(port.free_at, stalls_[channel].since));
      book_as_promised(slot);
    }
    if (port.unbooked == 0) return;
    set_alarm(channel, port.free_at > now_ ? port.free_at : port.credits.next_time());
  }

  void set_alarm(ChannelId channel, Ticks time) {
    if (time >= ports_[channel].alarm) return;
    ports_[channel].alarm = time;
    events_.push(time, channel, first_port_slot + channel);
  }

  [[gnu::always_inline]] void return_credit(const Packet& packet, Ticks tail_left) {
    const ChannelId channel = channel_of(packet.held);
    Port& port = ports_[channel];
    const Ticks time = tail_left + port.latency;
    port.credits.add({time, packet.room, packet.held - first_buffer(channel)}, now_, credit_taker(channel));
    if (port.unbooked > 0) set_alarm(channel, std::max(time, port.free_at));
  }

  void book_as_promised(Slot slot) {
    Packet& packet = packets_[slot];
    packet.is_promised = false;
    buffers_[packet.way()].promised -= packet.needs();
    book(packet, slot);
  }

  [[gnu::always_inline]] void book(Packet& packet, Slot slot) {
    Port& port = ports_[channel_of(packet.way())];
    const Ticks start = std::max(now_, port.free_at);
    const Ticks end = start + packet.crossing;
    if (!port.is_fat_pipe) {
      port.free_at = end;
      port.booked += packet.crossing;
    }
    ++port.packets;
    buffers_[packet.way()].room -= packet.needs();
    const bool leaves_host = packet.held == no_buffer;
    const bool is_last_hop = packet.is_at_last_hop();
    if (!leaves_host) {
      return_credit(packet, end);
      packet.blocked += start - packet.ready;
    }
    packet.held = packet.route[packet.place++];
    packet.has_crossed_cable = packet.has_crossed_cable || port.is_cable;
    packet.head_arrival = start + port.latency;
    packet.tail_arrival = end + port.latency;

    if (!is_last_hop) events_.push(std::max(start + 1, packet.head_arrival + least_switch_delay_), packet.ticket);
    if (leaves_host) {
      Delivery& delivery = transfers_[packet.transfer].delivery;
      if (packet.is_first) delivery.waits.source = start - delivery.birth;
      go_on_at_host(packet.transfer, end);
    }
    if (is_last_hop) deliver(slot);
  }

  /// A message's next packet is ready when the one before has left, and so messages take turns.
  void go_on_at_host(Slot owner, Ticks time) {
    const Transfer& transfer = transfers_[owner];
    if (transfer.made < transfer.packets) return make_packet_at(owner, time);
    depart(transfer.delivery.message, time);
    if (!rules_.is_in_order()) return;
    if (transfer.behind != no_slot) return make_packet_at(transfer.behind, time);
    hosts_[transfer.delivery.message.from] = {no_slot, time};
  }

  void deliver(Slot slot) {
    const Packet& packet = packets_[slot];
    Transfer& transfer = transfers_[packet.transfer];
    transfer.delivery.time = std::max(transfer.delivery.time, packet.tail_arrival);
    if (packet.is_first) transfer.delivery.waits.blocking = packet.blocked;
    if (--transfer.undelivered == 0) {
      deliveries.push_back(transfer.delivery);
      transfers_.remove(packet.transfer);
    }
    packets_.remove(slot);
  }

  const Routing* routing_;
  Routing::Choice choice_ = routing_->choice();
  PacketRules rules_;
  Ticks least_switch_delay_ = rules_.switch_delay();
  unsigned buffer_bits_ = static_cast<unsigned>(std::bit_width(rules_.buffers_per_channel() - 1));
  // By channel.
  std::vector<Port> ports_;
  std::vector<Stalls> stalls_;
  std::vector<Buffer> buffers_;

  std::vector<Host> hosts_;  ///< Under in-order injection.
  SlotPool<Packet> packets_;
  std::vector<Header> headers_;  ///< By packet: as it will be after all its ways that are known.
  SlotPool<Transfer> transfers_;
  Calendar events_;
  Ways ways_;
  std::uint64_t places_in_line_ = 0;
  Ticks now_ = 0;
  bool outgrows_cache_ = false;
};

}  // namespace

std::unique_ptr<Switching> cut_through(const Timing& timing, const CutThroughDesign& design) {
  return std::make_unique<CutThrough>(timing, design);
}

}  // namespace weft
