// A packet that is first in line and sure of room is booked onto its channel at once, for the time when that is free.
// Its credit is then known too, and waits at the channel before until someone needs it. So a hop takes one event. Only
// a channel whose first packet lacks room has events of its own.

#include "sim/cut_through/cut_through.hpp"

#include <span>

#include <boost/container/small_vector.hpp>

#include "sim/cut_through/packets.hpp"
#include "sim/switching/slot_pool.hpp"
#include "sim/switching/way_choice.hpp"

namespace weft {
namespace {

/// In the calendar, the slots from here on stand for channels.
constexpr Slot first_port_slot = 1U << 23U;

struct Credit {
  Ticks time;
  std::uint32_t bytes;
  std::uint32_t buffer;
};

struct Port {
  Ticks free_at = 0;
  Ticks latency = 0;
  double ticks_per_byte = 0;
  Ticks alarm = end_of_time;  ///< Its next event.
  Ticks booked = 0;
  Ticks unbooked = 0;  ///< The time that the waiting packets will take.
  std::uint64_t packets = 0;
  bool is_cable = true;
  bool is_fat_pipe = false;
  boost::container::small_vector<Credit, 4> credits;  ///< On their way back, as a heap.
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

struct Packet {
  Header header;  ///< Once it has chosen a way, as it will be after that.
  Bytes size;
  MessageId number;
  Ticks head_arrival;
  Ticks tail_arrival;
  Ticks ready;
  Ticks crossing;
  std::uint64_t place_in_line;
  Way held;  ///< The buffer in which it takes up room.
  Slot transfer;
  Slot behind;
  bool has_chosen;
  bool is_last_hop;
  bool has_crossed_cable;
  bool is_first;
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
      : timing_(&timing),
        routing_(timing.fabric->routing.get()),
        rules_(timing, design),
        ports_(timing.channels.size()),
        stalls_(ports_.size()),
        hosts_(rules_.is_in_order() ? timing.fabric->nodes.size() : 0) {
    buffers_.reserve(ports_.size() * rules_.buffers_per_channel());
    for (ChannelId id = 0; id < ports_.size(); ++id) {
      const Channel& channel = timing.fabric->channels[id];
      ports_[id].latency = timing.channels[id].delay;
      ports_[id].ticks_per_byte = timing.scale.per_second() / channel.bandwidth;
      ports_[id].is_cable = channel.is_cable();
      ports_[id].is_fat_pipe = channel.is_fat_pipe;
      if (!channel.is_cable()) least_switch_delay_ = 0;
      for (std::uint32_t buffer = 0; buffer < rules_.buffers_per_channel(); ++buffer)
        buffers_.push_back({rules_.capacity(id, buffer)});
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
  Buffer& buffer_of(Way way) { return buffers_[way.channel * rules_.buffers_per_channel() + rules_.buffer_of(way)]; }

  Slot make_packet(Slot owner, Ticks time) {
    const Slot slot = packets_.add();
    if (slot >= first_port_slot)
      refuse("more than {} packets are under way at once; lower buffer_size, or raise packet_size", first_port_slot);
    Transfer& transfer = transfers_[owner];
    const Message& message = transfer.delivery.message;
    const std::uint32_t index = transfer.made++;
    Packet& packet = packets_[slot];
    packet.header = rules_.header_of(message, index);
    packet.size = rules_.size_of(message, index, transfer.packets);
    packet.number = PacketRules::number_of(message, index);
    packet.head_arrival = packet.tail_arrival = time;
    packet.held = {};
    packet.transfer = owner;
    packet.has_chosen = packet.has_crossed_cable = false;
    packet.is_first = index == 0;
    return slot;
  }

  void make_packet_at(Slot owner, Ticks time) {
    const Slot slot = make_packet(owner, time);
    events_.push(time, packets_[slot].number, slot);
  }

  /// Takes in the credits that are back by then.
  void collect(ChannelId channel, Ticks time) {
    auto& credits = ports_[channel].credits;
    for (; !credits.empty() && credits.front().time <= time; credits.pop_back()) {
      buffers_[channel * rules_.buffers_per_channel() + credits.front().buffer].room += credits.front().bytes;
      std::ranges::pop_heap(credits, std::greater{}, &Credit::time);
    }
  }

  Way next_way(Packet& packet) {
    Header& header = packet.header;
    const auto queue = [&](Way way) {
      collect(way.channel, now_);
      return rules_.queue_for(way, [&](std::uint32_t number) {
        const Buffer& buffer = buffers_[way.channel * rules_.buffers_per_channel() + number];
        return buffer.room - buffer.promised;
      });
    };
    find_ways(*routing_, choice_, header, queue, ways_);
    if (ways_.size() == 1) return ways_.front();
    return *roomiest(ways_, header, [&](Way way) {
      collect(way.channel, now_);
      return rank_by_room(*routing_, way, buffer_of(way).room - buffer_of(way).promised,
                          PacketRules::room_for(packet.size));
    });
  }

  void choose(Packet& packet) {
    const Way way = next_way(packet);
    const Port& port = ports_[way.channel];
    packet.header = packet.header.after(way);
    packet.has_chosen = true;
    packet.is_last_hop = routing_->has_arrived(packet.header);
    packet.crossing = crossing_of(packet.size, port.ticks_per_byte);
    const Ticks delay = port.is_cable && packet.has_crossed_cable ? rules_.switch_delay() : 0;
    packet.ready = std::max(now_, std::max(packet.head_arrival, packet.tail_arrival - packet.crossing) + delay);
    buffer_of(way).promised += needs(packet);
  }

  [[nodiscard]] static ByteCount needs(const Packet& packet) {
    return packet.is_last_hop ? 0 : PacketRules::room_for(packet.size);
  }

  void arrive(Slot slot) {
    Packet& packet = packets_[slot];
    if (!packet.has_chosen) choose(packet);
    if (packet.ready > now_) return events_.push(packet.ready, packet.number, slot);
    const Way way = packet.header.arrived_by;
    Port& port = ports_[way.channel];
    if (port.unbooked == 0) {
      if (has_room(packet)) return book(slot);
      stalls_[way.channel].since = now_;
    }
    Buffer& buffer = buffer_of(way);
    packet.behind = no_slot;
    packet.place_in_line = places_in_line_++;
    (buffer.first == no_slot ? buffer.first : packets_[buffer.last].behind) = slot;
    buffer.last = slot;
    port.unbooked += packet.crossing;
    if (buffer.first == slot) serve(way.channel);
  }

  /// By the time that its channel is free.
  bool has_room(const Packet& packet) {
    const Way way = packet.header.arrived_by;
    const Buffer& buffer = buffer_of(way);
    // A routing that looks at the buffers must not see credits before their time.
    if (buffer.room < needs(packet))
      collect(way.channel, choice_ == Routing::Choice::by_chance ? std::max(now_, ports_[way.channel].free_at) : now_);
    return buffer.room >= needs(packet);
  }

  /// The buffer whose first packet goes next, if that is known by now.
  Buffer* next_to_go(ChannelId channel) {
    const bool is_free = ports_[channel].free_at <= now_;
    Buffer* earliest = nullptr;
    for (Buffer& buffer : std::span(buffers_).subspan(std::size_t{channel} * rules_.buffers_per_channel(),
                                                      rules_.buffers_per_channel())) {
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
      book(slot);
    }
    if (port.unbooked == 0) return;
    if (port.free_at > now_)
      set_alarm(channel, port.free_at);
    else if (!port.credits.empty())
      set_alarm(channel, port.credits.front().time);
  }

  void set_alarm(ChannelId channel, Ticks time) {
    if (time >= ports_[channel].alarm) return;
    ports_[channel].alarm = time;
    events_.push(time, channel, first_port_slot + channel);
  }

  void return_credit(const Packet& packet, Ticks tail_left) {
    Port& port = ports_[packet.held.channel];
    const Ticks time = tail_left + port.latency;
    // A buffer that never runs short would keep its credits for good.
    if (port.credits.size() == port.credits.capacity()) collect(packet.held.channel, now_);
    port.credits.push_back(
        {time, static_cast<std::uint32_t>(PacketRules::room_for(packet.size)), rules_.buffer_of(packet.held)});
    std::ranges::push_heap(port.credits, std::greater{}, &Credit::time);
    if (port.unbooked > 0) set_alarm(packet.held.channel, std::max(time, port.free_at));
  }

  void book(Slot slot) {
    Packet& packet = packets_[slot];
    const Way way = packet.header.arrived_by;
    Port& port = ports_[way.channel];
    const Ticks start = std::max(now_, port.free_at);
    const Ticks end = start + packet.crossing;
    if (!port.is_fat_pipe) {
      port.free_at = end;
      port.booked += packet.crossing;
    }
    ++port.packets;
    Buffer& buffer = buffer_of(way);
    buffer.room -= needs(packet);
    buffer.promised -= needs(packet);
    if (packet.held.channel != no_channel) return_credit(packet, end);
    packet.held = way;
    packet.has_chosen = false;
    packet.has_crossed_cable = packet.has_crossed_cable || port.is_cable;
    packet.head_arrival = start + port.latency;
    packet.tail_arrival = end + port.latency;

    const Slot owner = packet.transfer;
    const bool leaves_host = packet.header.hops == 1;
    if (packet.is_first) {
      Delivery& delivery = transfers_[owner].delivery;
      delivery.waits.add(packet.header.hops - 1, false, start - (leaves_host ? delivery.birth : packet.ready));
    }
    const bool is_last_hop = packet.is_last_hop;
    if (!is_last_hop) events_.push(std::max(start + 1, packet.head_arrival + least_switch_delay_), packet.number, slot);
    if (leaves_host) go_on_at_host(owner, end);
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
    if (--transfer.undelivered == 0) {
      deliveries.push_back(transfer.delivery);
      transfers_.remove(packet.transfer);
    }
    packets_.remove(slot);
  }

  const Timing* timing_;
  const Routing* routing_;
  Routing::Choice choice_ = routing_->choice();
  PacketRules rules_;
  Ticks least_switch_delay_ = rules_.switch_delay();
  // By channel.
  std::vector<Port> ports_;
  std::vector<Stalls> stalls_;
  std::vector<Buffer> buffers_;

  std::vector<Host> hosts_;  ///< Under in-order injection.
  SlotPool<Packet> packets_;
  SlotPool<Transfer> transfers_;
  Calendar events_;
  Ways ways_;
  std::uint64_t places_in_line_ = 0;
  Ticks now_ = 0;
};

}  // namespace

std::unique_ptr<Switching> cut_through(const Timing& timing, const CutThroughDesign& design) {
  return std::make_unique<CutThrough>(timing, design);
}

}  // namespace weft
