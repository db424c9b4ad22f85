// Cut-through switching as its rules read. It is the check of the fast path.

#include <deque>
#include <list>
#include <map>
#include <set>
#include <stdexcept>

#include "sim/cut_through/cut_through.hpp"
#include "sim/cut_through/packets.hpp"
#include "sim/switching/calendar.hpp"
#include "sim/switching/way_choice.hpp"

namespace weft {
namespace {

struct Transfer {
  Delivery delivery;
  std::uint32_t packets;
  std::uint32_t arrived = 0;
};

struct Packet {
  std::shared_ptr<Transfer> transfer;
  std::uint32_t index;
  Bytes size;
  Header header;
  Ticks head_arrival;
  Ticks tail_arrival;
  Way next{};
  Ticks ready = 0;
  bool has_crossed_cable = false;

  [[nodiscard]] std::uint64_t rank() const {
    return tie_rank(PacketRules::number_of(transfer->delivery.message, index));
  }
};

struct Buffer {
  ByteCount credits;
  ByteCount promised = 0;
  ByteCount filled = 0;
};

struct Port {
  std::list<Packet> line;
  std::vector<Buffer> buffers;
  Ticks busy_until = 0;
  Usage usage;
};

class PlainCutThrough final : public Switching {
 public:
  PlainCutThrough(const Timing& timing, const CutThroughDesign& design)
      : timing_(&timing),
        routing_(timing.fabric->routing.get()),
        rules_(timing, design),
        ports_(timing.channels.size()) {
    for (ChannelId id = 0; id < ports_.size(); ++id)
      for (std::uint32_t buffer = 0; buffer < rules_.buffers_per_channel(); ++buffer)
        ports_[id].buffers.push_back({rules_.capacity(id, buffer)});
  }

  void send(const Message& message, Ticks now) override {
    now_ = now;
    ++travelling_;
    const auto transfer =
        std::make_shared<Transfer>(Transfer{{.message = message, .birth = now}, rules_.packets_of(message)});
    if (rules_.is_in_order()) {
      hosts_[message.from].push_back(transfer);
      if (hosts_[message.from].size() > 1) return;
    }
    arrive(packet_of(transfer, 0));
  }

  void run_until(Ticks time) override {
    while (!events_.empty() && next_event() <= time) {
      now_ = next_event();
      events_.extract(events_.begin()).mapped()();
    }
  }

  [[nodiscard]] Ticks next_event() const override {
    return events_.empty() ? end_of_time : std::get<0>(events_.begin()->first);
  }
  [[nodiscard]] std::size_t travelling() const override { return travelling_; }
  [[nodiscard]] Usage usage(ChannelId id, Ticks now) const override {
    Usage usage = ports_[id].usage;
    usage.held -= std::max<Ticks>(0, ports_[id].busy_until - now);
    return usage;
  }

 private:
  /// What happens at one instant, in its order.
  enum class Phase { room, channels, packets };

  void at(Ticks time, Phase phase, std::uint64_t rank, std::function<void()> action) {
    events_.emplace(std::tuple(time, phase, rank), std::move(action));
  }

  [[nodiscard]] const Channel& channel(Way way) const { return timing_->fabric->channels[way.channel]; }
  Buffer& buffer_of(Way way) { return ports_[way.channel].buffers[rules_.buffer_of(way)]; }
  [[nodiscard]] Ticks crossing(const Packet& packet) const {
    return crossing_of(packet.size, timing_->scale.per_second() / channel(packet.next).bandwidth);
  }
  [[nodiscard]] bool is_last_hop(const Packet& packet) const {
    return routing_->has_arrived(packet.header.after(packet.next));
  }
  /// A host always has room.
  [[nodiscard]] ByteCount needs(const Packet& packet) const {
    return is_last_hop(packet) ? 0 : PacketRules::room_for(packet.size);
  }

  [[nodiscard]] Packet packet_of(const std::shared_ptr<Transfer>& transfer, std::uint32_t index) const {
    const Message& message = transfer->delivery.message;
    return {transfer, index, rules_.size_of(message, index, transfer->packets), rules_.header_of(message, index),
            now_,     now_};
  }

  [[nodiscard]] double queue_for(Way way) const {
    const std::vector<Buffer>& buffers = ports_[way.channel].buffers;
    return rules_.queue_for(way,
                            [&](std::uint32_t number) { return buffers[number].credits - buffers[number].promised; });
  }

  void arrive(Packet packet) {
    Ways ways;
    find_ways(*routing_, routing_->choice(), packet.header, [this](Way way) { return queue_for(way); }, ways);
    packet.next = ways.size() == 1 ? ways.front() : *roomiest(ways, packet.header, [&](Way way) {
      return rank_by_room(*routing_, way, buffer_of(way).credits - buffer_of(way).promised,
                          PacketRules::room_for(packet.size));
    });
    buffer_of(packet.next).promised += needs(packet);
    const Ticks delay = channel(packet.next).is_cable() && packet.has_crossed_cable ? rules_.switch_delay() : 0;
    packet.ready = std::max({now_, packet.head_arrival + delay, packet.tail_arrival + delay - crossing(packet)});
    const auto join_line = [this, packet] {
      ports_[packet.next.channel].line.push_back(packet);
      serve(packet.next.channel);
    };
    if (packet.ready == now_)
      join_line();
    else
      at(packet.ready, Phase::packets, packet.rank(), join_line);
  }

  void serve(ChannelId id) {
    Port& port = ports_[id];
    std::set<std::uint32_t> blocked;
    for (auto packet = port.line.begin(); packet != port.line.end() && port.busy_until <= now_;) {
      const std::uint32_t buffer = rules_.buffer_of(packet->next);
      if (port.buffers[buffer].credits < needs(*packet)) blocked.insert(buffer);
      if (blocked.contains(buffer)) {
        ++packet;
        continue;
      }
      port.usage.stalled += now_ - std::max(port.busy_until, port.line.front().ready);
      start(*packet);
      packet = port.line.erase(packet);
    }
  }

  void start(Packet packet) {
    const Way way = packet.next;
    Port& port = ports_[way.channel];
    const Ticks end = now_ + crossing(packet);
    ++port.usage.messages;
    if (!channel(way).is_fat_pipe) {
      port.busy_until = end;
      port.usage.held += end - now_;
      at(end, Phase::channels, 0, [this, way] { serve(way.channel); });
    }
    Buffer& buffer = buffer_of(way);
    buffer.credits -= needs(packet);
    buffer.promised -= needs(packet);
    buffer.filled += needs(packet);
    if (buffer.filled > rules_.capacity(way.channel, rules_.buffer_of(way)))
      throw std::logic_error("a buffer overflows");

    Delivery& delivery = packet.transfer->delivery;
    if (packet.index == 0)
      delivery.waits.add(packet.header.hops, false, now_ - (packet.header.hops == 0 ? delivery.birth : packet.ready));
    if (packet.header.hops == 0 && packet.index + 1 == packet.transfer->packets) depart(delivery.message, end);
    if (packet.header.hops == 0)
      at(end, Phase::room, 0, [this, packet] { go_on_at_host(packet); });
    else
      free_room(packet.header.arrived_by, PacketRules::room_for(packet.size), end);

    const Ticks latency = timing_->channels[way.channel].delay;
    if (is_last_hop(packet)) return deliver(*packet.transfer, end + latency);
    packet.header = packet.header.after(way);
    packet.has_crossed_cable = packet.has_crossed_cable || channel(way).is_cable();
    packet.head_arrival = now_ + latency;
    packet.tail_arrival = end + latency;
    at(std::max(now_ + 1, packet.head_arrival + least_switch_delay_), Phase::packets, packet.rank(),
       [this, packet] { arrive(packet); });
  }

  void free_room(Way held, ByteCount bytes, Ticks tail_left) {
    const Ticks known = tail_left + timing_->channels[held.channel].delay;
    at(tail_left, Phase::room, 0, [this, held, bytes] { buffer_of(held).filled -= bytes; });
    at(known, Phase::room, 1, [this, held, bytes] { buffer_of(held).credits += bytes; });
    at(known, Phase::channels, 0, [this, held] { serve(held.channel); });
  }

  void go_on_at_host(const Packet& sent) {
    std::shared_ptr<Transfer> transfer = sent.transfer;
    if (sent.index + 1 == transfer->packets) {
      if (!rules_.is_in_order()) return;
      auto& queue = hosts_[sent.header.from];
      queue.pop_front();
      if (queue.empty()) return;
      transfer = queue.front();
    }
    const Packet next = packet_of(transfer, transfer == sent.transfer ? sent.index + 1 : 0);
    at(now_, Phase::packets, next.rank(), [this, next] { arrive(next); });
  }

  void deliver(Transfer& transfer, Ticks time) {
    transfer.delivery.time = std::max(transfer.delivery.time, time);
    if (++transfer.arrived < transfer.packets) return;
    deliveries.push_back(transfer.delivery);
    --travelling_;
  }

  const Timing* timing_;
  const Routing* routing_;
  PacketRules rules_;
  /// A packet chooses its way after this, and waits for the rest of the delay once that way is known to be a cable.
  Ticks least_switch_delay_ =
      std::ranges::all_of(timing_->fabric->channels, &Channel::is_cable) ? rules_.switch_delay() : 0;
  std::vector<Port> ports_;
  std::map<NodeId, std::deque<std::shared_ptr<Transfer>>> hosts_;  ///< Under in-order injection.
  std::multimap<std::tuple<Ticks, Phase, std::uint64_t>, std::function<void()>> events_;
  std::size_t travelling_ = 0;
  Ticks now_ = 0;
};

}  // namespace

std::unique_ptr<Switching> plain_cut_through(const Timing& timing, const CutThroughDesign& design) {
  return std::make_unique<PlainCutThrough>(timing, design);
}

}  // namespace weft
