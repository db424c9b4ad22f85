#include "sim/ethernet/ethernet.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "platforms/topologies/servers.hpp"
#include "sim/ethernet/recovery.hpp"
#include "sim/ethernet/switches.hpp"
#include "sim/events/throughput.hpp"

namespace weft::ethernet {
namespace {

/// A connection gives up after so many time-outs in a row.
constexpr int most_timeouts = 1000;
/// The routes of so many entropies are remembered.
constexpr std::size_t remembered_entropies = 64;

/// A message, which has a stripe in each plane.
struct Transfer {
  Delivery delivery;
  Ticks lone;  ///< About what it takes alone, which only splits its latency into terms.
  std::optional<std::size_t> followed;
  bool has_started;
  // Of its stripes.
  std::uint32_t unsent;
  std::uint32_t on_the_way;
  std::uint32_t unacknowledged;
};

struct Stripe {
  Slot transfer;
  PacketNumber first;
  Bytes last_payload;
};

struct Connection {
  std::unique_ptr<CongestionControl> control;
  std::unique_ptr<Recovery> recovery;
  std::map<PacketNumber, Stripe> stripes{};  ///< Those not yet acknowledged, by their last packets.
  PacketNumber end = 0;                      ///< Of all stripes.
  PacketNumber sent = 0;                     ///< All before this one have been, at least once.

  NodeId from = 0;
  NodeId to = 0;
  Rail rail = own_nic;
  std::uint64_t draw = 0;
  ChannelId port = no_channel;
  ChannelId reply_port = no_channel;
  Route routes{};  ///< Those that it has taken, there and back, by entropy. Empty unless that is worth while.

  Ticks last_start = 0;
  Bytes last_size = 0;
  Ticks paced_until = 0;      ///< Its earliest pacing timer, unless that has passed.
  Ticks active_at = 0;        ///< When it last sent or heard anything.
  std::uint32_t packets = 0;  ///< Those under way, with their replies, its timers, and any wait for its links.
  int timeouts = 0;
  Slot next = no_slot;    ///< In its port's turns.
  bool has_turn = false;  ///< It stands in that line.
  bool is_kept = false;   ///< For later messages.
};

class Ethernet final : public Switching, private Endpoints {
 public:
  Ethernet(const Timing& timing, Design design)
      : timing_(&timing),
        routing_(timing.fabric->routing.get()),
        planes_(routing_->planes()),
        most_hops_(routing_->most_hops()),
        design_(std::move(design)),
        timeout_(timing.scale.ticks(design_.settings.timeout.value_or(design_.transport.timeout))),
        switches_(timing, design_, *this),
        turns_(timing.channels.size()),
        random_(timing.seed, 2) {}

  void send(const Message& message, Ticks now) override {
    const Slot transfer = transfers_.add();
    const Bytes size = std::ceil(message.size / planes_);
    const Bytes packets = std::max(1.0, std::ceil(size / design_.framing.payload));
    transfers_[transfer] = {{.message = message, .birth = now},
                            lone_time(message, size, packets),
                            switches_.meter.follow(message),
                            false,
                            planes_,
                            planes_,
                            planes_};
    ++travelling_;
    for (std::uint32_t plane = 0; plane < planes_; ++plane) {
      const Slot slot = connection_for(message, plane);
      Connection& connection = connections_[slot];
      const PacketNumber first = std::exchange(connection.end, connection.end + static_cast<PacketNumber>(packets));
      connection.stripes[connection.end - 1] = {transfer, first, size - (packets - 1) * design_.framing.payload};
      if (design_.remembers_routes && connection.routes.empty() && connection.end > 2 * entropies())
        connection.routes.assign(2 * entropies() * most_hops_, no_channel);
      attend(slot, now);
    }
  }

  void follow(const LinkState& links, Throughput& throughput) override {
    links_ = &links;
    throughput_ = &throughput;
    switches_.take_state(links);
  }

  void links_changed(Ticks now) override {
    routing_ = links_->routing.get();
    switches_.take_state(*links_);
    for (const Slot slot : std::exchange(stalled_, {})) {
      --connections_[slot].packets;
      attend(slot, now);
    }
  }

  [[nodiscard]] std::optional<Message> cut_off() const override {
    for (const Slot slot : stalled_)
      if (const auto& stripes = connections_[slot].stripes; !stripes.empty() && links_->changes_to_come == 0)
        if (const Transfer& last = transfers_[stripes.rbegin()->second.transfer];
            last.on_the_way > 0 && last.delivery.message.job == 0)
          return last.delivery.message;
    return {};
  }

  void run_until(Ticks time) override { switches_.run_until(time); }
  [[nodiscard]] Ticks next_event() const override { return switches_.next_event(); }
  [[nodiscard]] std::size_t travelling() const override { return travelling_; }
  [[nodiscard]] Usage usage(ChannelId channel, Ticks now) const override { return switches_.usage(channel, now); }
  [[nodiscard]] bool has_drawn() const override { return switches_.has_drawn(); }
  [[nodiscard]] bool acknowledges(const Message& /*message*/) const override { return true; }
  [[nodiscard]] CongestionMeter* congestion() override { return &switches_.meter; }

  [[nodiscard]] Route deadlock() const override {
    return given_up_ ? Route{connections_[*given_up_].port} : switches_.cycle_of_pauses();
  }
  [[nodiscard]] std::string deadlock_in_words(const Fabric& fabric) const override {
    if (!given_up_) return "paused links wait for each other on " + fabric.cycle_in_words(deadlock());
    const Connection& connection = connections_[*given_up_];
    return fmt::format("the connection from {} to {} has timed out {} times in a row", fabric.nodes[connection.from],
                       fabric.nodes[connection.to], most_timeouts);
  }

 private:
  [[nodiscard]] Ticks lone_time(const Message& message, Bytes size, double packets) {
    const Fabric& fabric = *timing_->fabric;
    const Bytes first = std::min(size, design_.framing.payload) + design_.framing.header;
    route_.clear();
    fabric.routing->extend_by_chance(route_, timing_->header_for(message));
    Seconds time = -design_.switch_delay;
    BytesPerSecond slowest = infinity;
    for (const ChannelId id : route_) {
      if (fabric.servers && fabric.servers->is_inside(id)) continue;
      time += fabric.channels[id].passage(first) + design_.switch_delay;
      slowest = std::min(slowest, fabric.channels[id].bandwidth);
    }
    return timing_->scale.ticks(time + (size + packets * design_.framing.header - first) / slowest);
  }

  /// A packet's header before the hop that leaves its host or its server.
  [[nodiscard]] Header header_at_nic(NodeId from, NodeId to, Rail rail, std::uint64_t draw) const {
    const Header header = routing_->header_of({.from = from, .to = to, .rail = rail}, draw);
    return timing_->fabric->servers ? header.after({Servers::out_of(from), any_class}) : header;
  }

  /// The remainder of a draw picks the plane.
  [[nodiscard]] std::uint64_t in_plane(std::uint64_t draw, std::uint64_t plane) const {
    return planes_ == 1 ? draw : draw / 2 / planes_ * planes_ + plane;
  }

  Slot connection_for(const Message& message, std::uint32_t plane) {
    const bool is_kept = message.connection != no_connection;
    const auto key = std::tuple(message.from, message.to, message.rail, message.connection, message.job, plane);
    if (const auto found = kept_.find(key); is_kept && found != kept_.end()) return found->second;
    const std::uint64_t draw =
        in_plane(mixed(timing_->draw_for(message), std::uint64_t{message.from} << 32U | message.to), plane);
    const auto port = [&](NodeId from, NodeId to) {
      return routing_->ways_on(header_at_nic(from, to, message.rail, draw)).front().channel;
    };
    const Slot slot = connections_.add();
    const ChannelId own_port = port(message.from, message.to);
    auto control = design_.transport.connect(timing_->fabric->channels[own_port].bandwidth);
    auto recovery = make_recovery(design_, control->bytes_per_ack());
    connections_[slot] = {.control = std::move(control),
                          .recovery = std::move(recovery),
                          .from = message.from,
                          .to = message.to,
                          .rail = message.rail,
                          .draw = draw,
                          .port = own_port,
                          .reply_port = port(message.to, message.from),
                          .is_kept = is_kept};
    if (is_kept) kept_[key] = slot;
    return slot;
  }

  [[nodiscard]] Bytes payload_of(const Connection& connection, PacketNumber number) const {
    const auto& [last, stripe] = *connection.stripes.lower_bound(number);
    return number == last ? stripe.last_payload : design_.framing.payload;
  }
  /// An empty packet counts too, so that every acknowledgement of a new one has new bytes.
  [[nodiscard]] Bytes counted(Bytes payload) const {
    return std::max(1.0, payload + (is_selective(design_) ? design_.framing.header : 0));
  }

  /// Gives the connection a turn at its port, if it may send.
  void attend(Slot slot, Ticks now) {
    if (connections_[slot].has_turn || !may_send(slot, now)) return;
    take_turn(slot);
    switches_.poll(connections_[slot].port, now);
  }

  void take_turn(Slot slot) {
    connections_[slot].has_turn = true;
    turns_[connections_[slot].port].push(slot, connections_);
  }

  /// Whether its packets, or their replies, would meet a link that is out.
  [[nodiscard]] bool has_no_way(const Connection& connection) {
    const auto is_blocked = [&](NodeId from, NodeId to) {
      Header header = routing_->header_of({.from = from, .to = to, .rail = connection.rail}, connection.draw);
      if (!routing_->reaches(header)) return true;
      route_.clear();
      routing_->extend_by_chance(route_, header);
      return std::ranges::any_of(route_, [&](ChannelId id) { return links_->shares[id] == 0; });
    };
    return is_blocked(connection.from, connection.to) || is_blocked(connection.to, connection.from);
  }

  /// If it may not, it gets the timer that it needs, waits for its links, or is closed.
  bool may_send(Slot slot, Ticks now) {
    Connection& connection = connections_[slot];
    if (links_ != nullptr && connection.timeouts > 0 && !connection.stripes.empty() && has_no_way(connection)) {
      if (stalled_.insert(slot).second) ++connection.packets;
      return false;
    }
    const PacketNumber number = connection.recovery->next();
    if (number == connection.end || connection.timeouts >= most_timeouts ||
        !connection.control->has_window_for(connection.recovery->in_flight(),
                                            counted(payload_of(connection, number)))) {
      if (connection.packets == 0) fall_silent(slot, now);
      return false;
    }
    const Seconds gap = connection.last_size / connection.control->rate(timing_->scale.seconds(now));
    const Ticks due = connection.last_start + static_cast<Ticks>(gap * timing_->scale.per_second()) - 1;
    if (due <= now) return true;
    if (connection.paced_until <= now || due < connection.paced_until)
      switches_.set_timer(add_packet(slot, Packet::Kind::pacing_timer), connection.paced_until = due);
    return false;
  }

  void fall_silent(Slot slot, Ticks now) {
    Connection& connection = connections_[slot];
    if (connection.timeouts >= most_timeouts)
      given_up_ = slot;
    else if (!connection.stripes.empty())
      switches_.set_timer(add_packet(slot, Packet::Kind::silence_timer),
                          std::max(now, connection.active_at + timeout_));
    else if (!connection.is_kept)
      connections_.remove(slot);
  }

  Slot add_packet(Slot connection, Packet::Kind kind) {
    const Slot slot = switches_.new_packet();
    Packet& packet = switches_.packets[slot];
    packet.connection = connection;
    packet.kind = kind;
    packet.is_marked = packet.asks_for_ack = false;
    packet.stamps.clear();
    ++connections_[connection].packets;
    return slot;
  }

  void remove_packet(Slot slot) {
    --connections_[switches_.packets[slot].connection].packets;
    switches_.packets.remove(slot);
  }

  [[nodiscard]] std::size_t entropies() const { return design_.chooses_by_packet ? remembered_entropies : 1; }

  void address(Packet& packet, Connection& connection, bool is_reply) {
    const std::uint64_t draw = design_.chooses_by_packet
                                   ? in_plane(mixed(connection.draw, packet.entropy), connection.draw % planes_)
                                   : connection.draw;
    const auto [from, to] =
        is_reply ? std::pair(connection.to, connection.from) : std::pair(connection.from, connection.to);
    packet.header = header_at_nic(from, to, connection.rail, draw)
                        .after({is_reply ? connection.reply_port : connection.port, any_class});
    packet.route = nullptr;
    if (connection.routes.empty() || packet.entropy >= entropies()) return;
    const auto route =
        std::span(connection.routes).subspan((2 * std::size_t{packet.entropy} + (is_reply ? 1 : 0)) * most_hops_);
    if (route.front() == no_channel) switches_.trace(packet.header, route);
    packet.route = route.data();
  }

  Slot launch(Slot own, Packet::Kind kind, Bytes size, Ticks now) {
    const Slot slot = add_packet(own, kind);
    Connection& connection = connections_[own];
    Packet& packet = switches_.packets[slot];
    packet.size = static_cast<std::int32_t>(size);
    packet.sent = connection.active_at = now;
    packet.entropy = design_.chooses_by_packet ? connection.control->next_entropy(random_) : 0;
    address(packet, connection, false);
    return slot;
  }

  Slot next_packet(ChannelId port, Ticks now) override {
    while (!turns_[port].empty()) {
      const Slot slot = turns_[port].pop(connections_);
      connections_[slot].has_turn = false;
      if (!may_send(slot, now)) continue;
      take_turn(slot);
      return data_packet(slot, now);
    }
    return no_slot;
  }

  Slot data_packet(Slot own, Ticks now) {
    Connection& connection = connections_[own];
    const PacketNumber number = connection.recovery->next();
    const Bytes payload = payload_of(connection, number);
    const Slot slot = launch(own, Packet::Kind::data, payload + design_.framing.header, now);
    Packet& packet = switches_.packets[slot];
    packet.number = number;
    packet.counted = counted(payload);
    connection.recovery->send(packet.counted);
    connection.last_start = now;
    connection.last_size = packet.size;

    const auto& [last, stripe] = *connection.stripes.lower_bound(number);
    const bool is_resent = number < connection.sent;
    packet.asks_for_ack =
        is_resent || number == last ||
        !connection.control->has_window_for(connection.recovery->in_flight(), counted(design_.framing.payload));
    if (is_resent) {
      switches_.meter.count(PacketEvent::resend);
      return slot;
    }
    ++connection.sent;
    Transfer& transfer = transfers_[stripe.transfer];
    if (!std::exchange(transfer.has_started, true)) transfer.delivery.waits.source = now - transfer.delivery.birth;
    if (number == last) {
      transfer.delivery.time =
          std::max(transfer.delivery.time, now + switches_.sending_time(connection.port, packet.size));
      if (--transfer.unsent == 0) depart(transfer.delivery.message, transfer.delivery.time);
    }
    return slot;
  }

  void receive(Slot slot, Ticks now) override {
    const Packet& packet = switches_.packets[slot];
    const Slot own = packet.connection;
    switch (packet.kind) {
      case Packet::Kind::data:
      case Packet::Kind::trimmed:
      case Packet::Kind::probe: return answer(slot, now);
      case Packet::Kind::ack:
      case Packet::Kind::nack: hear(packet, now); break;
      case Packet::Kind::loss_timer:
        connections_[own].recovery->hear(packet);
        ++connections_[own].timeouts;
        break;
      case Packet::Kind::silence_timer: time_out(own, now); break;
      default: break;
    }
    remove_packet(slot);
    attend(own, now);
  }

  void lose(Slot slot, Ticks now) override {
    Packet& packet = switches_.packets[slot];
    if (!is_selective(design_) || packet.kind == Packet::Kind::ack || packet.kind == Packet::Kind::probe)
      return discard(slot, now);
    packet.kind = Packet::Kind::loss_timer;
    packet.route = nullptr;
    // Over PFC, the acknowledgement of a later packet shows the gap.
    const bool shows_gap = !design_.trims() && packet.number + 1 < connections_[packet.connection].end;
    switches_.set_timer(
        slot, shows_gap ? now + timing_->scale.ticks(design_.round_trip) : std::max(now, packet.sent + timeout_));
  }

  void discard(Slot slot, Ticks now) {
    const Slot own = switches_.packets[slot].connection;
    remove_packet(slot);
    if (connections_[own].packets == 0) attend(own, now);
  }

  void time_out(Slot own, Ticks now) {
    Connection& connection = connections_[own];
    if (connection.packets > 1 || connection.has_turn || connection.stripes.empty() ||
        now < connection.active_at + timeout_)
      return;
    ++connection.timeouts;
    if (connection.recovery->time_out())
      switches_.send_reply(launch(own, Packet::Kind::probe, design_.framing.ack, now), now);
  }

  void answer(Slot slot, Ticks now) {
    Packet& packet = switches_.packets[slot];
    Connection& connection = connections_[packet.connection];
    Recovery& recovery = *connection.recovery;
    const PacketNumber before = recovery.arrived();
    const Recovery::Reply reply = recovery.receive(packet, timing_->scale.seconds(now));
    for (PacketNumber number = before; number < recovery.arrived(); ++number) take_in_order(connection, number, now);
    if (reply == Recovery::Reply::none) return discard(slot, now);
    packet.kind = reply == Recovery::Reply::ack ? Packet::Kind::ack : Packet::Kind::nack;
    packet.size = static_cast<std::int32_t>(design_.framing.ack);
    packet.arrived = recovery.arrived();
    packet.arrived_bytes = recovery.arrived_bytes();
    address(packet, connection, true);
    switches_.send_reply(slot, now);
  }

  void take_in_order(const Connection& connection, PacketNumber number, Ticks now) {
    const auto& [last, stripe] = *connection.stripes.lower_bound(number);
    Transfer& transfer = transfers_[stripe.transfer];
    if (transfer.followed) switches_.meter.add_arrived(*transfer.followed, payload_of(connection, number), now);
    if (throughput_ != nullptr) throughput_->add(payload_of(connection, number), now - 1, now);
    if (number < last || --transfer.on_the_way > 0) return;
    Delivery& delivery = transfer.delivery;
    delivery.time = now;
    delivery.waits.blocking = std::max<Ticks>(0, now - delivery.birth - delivery.waits.source - transfer.lone);
    deliveries.push_back(delivery);
    --travelling_;
  }

  void hear(const Packet& reply, Ticks now) {
    Connection& connection = connections_[reply.connection];
    Recovery& recovery = *connection.recovery;
    const Bytes bytes = recovery.hear(reply);
    const bool was_trimmed = reply.kind == Packet::Kind::nack && design_.trims();
    const Feedback feedback{timing_->scale.seconds(now),
                            timing_->scale.seconds(now - reply.sent),
                            was_trimmed ? reply.counted : bytes,
                            recovery.in_flight(),
                            recovery.acknowledged(),
                            connection.sent,
                            reply.is_marked,
                            reply.entropy,
                            reply.stamps};
    was_trimmed ? connection.control->trimmed(feedback) : connection.control->acknowledged(feedback);
    connection.active_at = now;
    if (bytes > 0) connection.timeouts = 0;
    auto& stripes = connection.stripes;
    for (; !stripes.empty() && stripes.begin()->first < recovery.acknowledged(); stripes.erase(stripes.begin())) {
      const Slot slot = stripes.begin()->second.transfer;
      if (--transfers_[slot].unacknowledged > 0) continue;
      if (on_acknowledged) on_acknowledged(transfers_[slot].delivery.message, now - transfers_[slot].delivery.birth);
      transfers_.remove(slot);
    }
  }

  const Timing* timing_;
  const Routing* routing_;
  std::uint32_t planes_;
  std::size_t most_hops_;
  Design design_;
  Ticks timeout_;
  Switches switches_;
  SlotPool<Transfer> transfers_;
  SlotPool<Connection> connections_;
  std::map<std::tuple<NodeId, NodeId, Rail, ConnectionId, JobId, std::uint32_t>, Slot> kept_;
  std::vector<SlotQueue> turns_;  ///< By channel: the connections that take turns at a host's port.
  std::size_t travelling_ = 0;
  std::optional<Slot> given_up_;  ///< A connection.
  Random random_;
  Route route_;
  // For events.
  const LinkState* links_ = nullptr;
  Throughput* throughput_ = nullptr;
  std::set<Slot> stalled_;  ///< Connections that have timed out, and have no way for now.
};

}  // namespace

std::unique_ptr<Switching> between_nics(const Timing& timing, const Design& design) {
  return std::make_unique<Ethernet>(timing, design);
}

}  // namespace weft::ethernet
