#include "sim/ethernet/switches.hpp"

#include <map>
#include <set>

#include "platforms/topologies/switch_graph.hpp"
#include "sim/switching/way_choice.hpp"

namespace weft::ethernet {

Switches::Switches(const Timing& timing, const Design& design, Endpoints& hosts)
    : meter(timing),
      timing_(&timing),
      design_(&design),
      hosts_(&hosts),
      routing_(timing.fabric->routing.get()),
      choice_(routing_->choice()),
      trims_(design.trims()),
      ports_(timing.channels.size()),
      buffers_(*timing.fabric, design),
      random_(timing.seed, 1) {
  const Fabric& fabric = *timing.fabric;
  for (const Wiring::Connection& link : fabric.wiring->connections()) {
    const Channel& channel = fabric.channels[link.channel];
    Output& output = ports_[link.channel];
    output.leaves_host = is_host(fabric, link.from);
    output.enters_host = is_host(fabric, link.to);
    output.ticks_per_byte = timing.scale.per_second() / channel.bandwidth;
    output.delay = timing.scale.ticks(channel.delay + (output.enters_host ? 0 : design.switch_delay));
    if (!timing.is_lossless) output.loss = channel.loss > 0 ? channel.loss : design.settings.loss;
    has_loss_ = has_loss_ || output.loss > 0;
    output.marking = design.transport.marking(channel.bandwidth);
    if (trims_) output.limit = design.transport.queue_limit(channel.bandwidth);
  }
}

void Switches::take_state(const LinkState& links) {
  links_ = &links;
  routing_ = links.routing.get();
  for (ChannelId id = 0; id < ports_.size(); ++id)
    ports_[id].ticks_per_byte = timing_->scale.per_second() / bandwidth_of(id);
}

Slot Switches::new_packet() {
  if (packets.size() + ports_.size() >= Calendar::no_upcoming)
    refuse("the packets in the fabric pass the limit of {}; raise packet_size, or lower ethernet.buffer_size",
           Calendar::no_upcoming - ports_.size());
  const Slot slot = packets.add();
  packets[slot].route = nullptr;
  return slot;
}

// The packets of one instant come in the order of their sending, and after the ends of sending, whose rank is 0.
Calendar::Ticket Switches::ticket_for(Slot slot) {
  return Calendar::ranked_ticket(Calendar::ranks / 2 + events_++ % (Calendar::ranks / 2),
                                 slot + static_cast<Slot>(ports_.size()));
}

const void* Switches::first_in_line(ChannelId channel) const {
  return ports_[channel].queue.empty() ? nullptr : &packets[ports_[channel].queue.first()];
}

void Switches::run_until(Ticks time) {
  const auto channels = static_cast<Slot>(ports_.size());
  calendar_.run_until(time, [&](Slot slot, Ticks now) {
    now_ = now;
    // These stand here, as the compiler drops a call of a function that only fetches.
    if (const Slot later = calendar_.upcoming(7); later < channels) {
      __builtin_prefetch(&ports_[later]);
      __builtin_prefetch(&ports_[later].sent);
      __builtin_prefetch(meter.state_of(later));
    } else if (later != Calendar::no_upcoming) {
      __builtin_prefetch(&packets[later - channels]);
    }
    if (const Slot sooner = calendar_.upcoming(4); sooner != Calendar::no_upcoming)
      __builtin_prefetch(sooner < channels ? first_in_line(sooner) : packets[sooner - channels].route);
    if (const Slot next = calendar_.upcoming(2); next >= channels && next != Calendar::no_upcoming)
      if (const Packet& packet = packets[next - channels]; packet.route != nullptr && !packet.is_on_last_link) {
        __builtin_prefetch(&ports_[*packet.route]);
        __builtin_prefetch(&ports_[*packet.route].sent);
      }
    if (slot < channels)
      end_sending(slot, now);
    else
      arrive(slot - channels, now);
  });
}

void Switches::arrive(Slot slot, Ticks now) {
  Packet& packet = packets[slot];
  if (packet.is_timer()) return hosts_->receive(slot, now);
  const ChannelId input = packet.header.arrived_by.channel;
  if (packet.kind == Packet::Kind::pause || packet.kind == Packet::Kind::resume) {
    packets.remove(slot);
    return set_paused(SwitchGraph::reverse(input), packet.kind == Packet::Kind::pause, now);
  }
  if (has_loss_ && ports_[input].loss > 0 && chance(ports_[input].loss)) return drop(slot, now);
  if (links_ != nullptr && (links_->shares[input] == 0 || !routing_->reaches(packet.header))) return drop(slot, now);
  if (packet.is_on_last_link) return hosts_->receive(slot, now);
  if (!trims_ && !buffers_.admit(input, packet.size)) {
    drop(slot, now);
    return tell_upstream(input, now);
  }
  packet.input = input;
  if (packet.route != nullptr) {
    packet.header.arrived_by.channel = *packet.route++;
  } else {
    const Way way = next_way(packet.header);
    packet.header = packet.header.after(way);
  }
  enqueue(slot, now);
  if (!trims_) tell_upstream(input, now);
}

void Switches::set_paused(ChannelId channel, bool is_paused, Ticks now) {
  Output& output = ports_[channel];
  output.is_paused = is_paused;
  if (is_paused) {
    output.paused_at = std::max(now, output.free_at);
    return;
  }
  output.usage.stalled += std::max<Ticks>(0, now - output.paused_at);
  poll(channel, now);
}

Way Switches::next_way(Header& header) {
  if (!has_drawn_) {
    ways_.clear();
    routing_->add_ways(header, ways_);
    has_drawn_ = ways_.size() > 1 || header.detour != no_detour;
  }
  const auto queue = [&](Way way) { return ports_[way.channel].queued / design_->framing.full_packet(); };
  find_ways(*routing_, choice_, header, queue, ways_);
  const auto room = [&](Way way) {
    const Output& output = ports_[way.channel];
    const Bytes ahead = output.queued + (output.free_at > now_ ? 1 : 0);
    return (output.is_paused ? end_of_time / 2 : end_of_time) - static_cast<std::int64_t>(ahead);
  };
  return ways_.size() == 1 ? ways_.front() : *roomiest(ways_, header, room);
}

void Switches::trace(Header header, std::span<ChannelId> route) {
  for (std::size_t hop = 0; !ports_[header.arrived_by.channel].enters_host; ++hop) {
    const Way way = next_way(header);
    header = header.after(way);
    route[hop] = way.channel;
  }
}

void Switches::enqueue(Slot slot, Ticks now) {
  Packet& packet = packets[slot];
  const ChannelId channel = packet.header.arrived_by.channel;
  Output& output = ports_[channel];
  if (output.free_at <= now && !output.has_event && !output.is_paused) {
    transmit(channel, slot, now);
    return leave_buffer(channel, packet, now);
  }
  if (trims_ && packet.kind != Packet::Kind::data) {
    output.urgent.push(slot, packets);
    return poll(channel, now);
  }
  if (output.queued + packet.size + output.sending_size > output.limit) {
    output.urgent.push(trim_one(output, slot), packets);
  } else {
    output.queue.push(slot, packets);
    output.queued += packet.size;
  }
  meter.set_queue(channel, output.queued, now);
  poll(channel, now);
}

/// The newcomer or the last in line loses its payload, and the other has the place.
Slot Switches::trim_one(Output& output, Slot newcomer) {
  Packet& packet = packets[newcomer];
  if (!output.queue.empty() && chance(0.5)) {
    Packet& last = packets[output.queue.last()];
    output.queued += packet.size - last.size;
    std::swap(packet, last);
    last.next = no_slot;
  }
  packet.kind = Packet::Kind::trimmed;
  packet.size = static_cast<std::int32_t>(design_->framing.header);
  meter.count(PacketEvent::trim);
  return newcomer;
}

void Switches::send_reply(Slot slot, Ticks now) {
  const ChannelId channel = packets[slot].header.arrived_by.channel;
  ports_[channel].urgent.push(slot, packets);
  poll(channel, now);
}

void Switches::poll(ChannelId channel, Ticks now) {
  Output& output = ports_[channel];
  if (output.has_event) return;
  if (output.free_at <= now) return send_next(channel, now);
  output.has_event = true;
  calendar_.push(output.free_at, Calendar::ranked_ticket(0, channel));
}

void Switches::end_sending(ChannelId channel, Ticks now) {
  Output& output = ports_[channel];
  output.has_event = false;
  if (trims_ && output.sending != no_slot && !output.leaves_host) mark(packets[output.sending], output);
  send_next(channel, now);
}

void Switches::send_next(ChannelId channel, Ticks now) {
  Output& output = ports_[channel];
  if (output.owes_frame) {
    transmit(channel, pause_frame(channel), now);
    output.frame_due = output.free_at + output.delay;
  } else if (output.is_paused) {
    return;
  } else if (!output.urgent.empty()) {
    transmit(channel, output.urgent.pop(packets), now);
  } else if (!output.queue.empty()) {
    const Slot slot = output.queue.pop(packets);
    output.queued -= packets[slot].size;
    meter.set_queue(channel, output.queued, now);
    transmit(channel, slot, now);
    leave_buffer(channel, packets[slot], now);
  } else {
    const Slot slot = output.leaves_host ? hosts_->next_packet(channel, now) : no_slot;
    if (slot == no_slot) return;
    transmit(channel, slot, now);
  }
  if (output.leaves_host || !output.queue.empty() || !output.urgent.empty()) poll(channel, now);
}

Slot Switches::pause_frame(ChannelId channel) {
  Output& output = ports_[channel];
  output.owes_frame = false;
  output.has_sent_pause = !output.has_sent_pause;
  if (output.has_sent_pause) meter.count(PacketEvent::pause);
  const Slot slot = new_packet();
  Packet& frame = packets[slot];
  frame.kind = output.has_sent_pause ? Packet::Kind::pause : Packet::Kind::resume;
  frame.size = static_cast<std::int32_t>(design_->settings.pause_size);
  frame.header.arrived_by = {channel};
  return slot;
}

void Switches::transmit(ChannelId channel, Slot slot, Ticks now) {
  Output& output = ports_[channel];
  Packet& packet = packets[slot];
  packet.is_on_last_link = output.enters_host;
  const Ticks time = sending_time(channel, packet.size);
  const bool is_data = packet.kind == Packet::Kind::data;
  output.free_at = now + time;
  output.sending = is_data ? slot : no_slot;
  output.sending_size = is_data ? packet.size : 0;
  output.sent += packet.size;
  output.usage.held += time;
  output.usage.messages += is_data ? 1 : 0;
  calendar_.push(output.free_at + output.delay, ticket_for(slot));
}

BytesPerSecond Switches::bandwidth_of(ChannelId channel) const {
  const Ratio share = links_ != nullptr && links_->shares[channel] > 0 ? links_->shares[channel] : 1;
  return timing_->fabric->channels[channel].bandwidth * share;
}

void Switches::leave_buffer(ChannelId channel, Packet& packet, Ticks now) {
  const Output& output = ports_[channel];
  if (packet.kind == Packet::Kind::data && design_->transport.needs_stamps)
    packet.stamps.push_back(
        {channel, bandwidth_of(channel), timing_->scale.seconds(now), output.sent - packet.size, output.queued});
  if (trims_) return;
  if (packet.kind == Packet::Kind::data) mark(packet, output);
  buffers_.release(packet.input, packet.size);
  tell_upstream(packet.input, now);
}

void Switches::tell_upstream(ChannelId input, Ticks now) {
  Output& back = ports_[SwitchGraph::reverse(input)];
  back.owes_frame = buffers_.wants_pause(input) != back.has_sent_pause;
  if (back.owes_frame) poll(SwitchGraph::reverse(input), now);
}

void Switches::mark(Packet& packet, const Output& output) {
  if (output.queued <= output.marking.from || packet.is_marked) return;
  const auto [from, to, top] = output.marking;
  packet.is_marked = output.queued > to || chance(top * (output.queued - from) / (to - from));
  if (packet.is_marked) meter.count(PacketEvent::mark);
}

void Switches::drop(Slot slot, Ticks now) {
  meter.count(PacketEvent::drop);
  hosts_->lose(slot, now);
}

bool Switches::chance(Ratio probability) {
  has_drawn_ = true;
  return random_.chance(probability);
}

Usage Switches::usage(ChannelId channel, Ticks now) const {
  const Output& output = ports_[channel];
  Usage usage = output.usage;
  usage.held -= std::max<Ticks>(0, output.free_at - now);
  if (output.is_paused) usage.stalled += std::max<Ticks>(0, now - output.paused_at);
  return usage;
}

Route Switches::cycle_of_pauses() const {
  // By paused channel with nothing on its way: the channels for which its packets wait.
  std::map<ChannelId, std::set<ChannelId>> waits;
  for (ChannelId channel = 0; channel < ports_.size(); ++channel) {
    const Output& output = ports_[channel];
    const Output& back = ports_[SwitchGraph::reverse(channel)];
    if (output.is_paused && !back.owes_frame && std::max(back.frame_due, output.free_at + output.delay) <= now_)
      waits[channel];
  }
  for (ChannelId channel = 0; channel < ports_.size() && !waits.empty(); ++channel)
    for (Slot slot = ports_[channel].queue.first(); slot != no_slot; slot = packets[slot].next)
      if (const auto found = waits.find(packets[slot].input); found != waits.end()) found->second.insert(channel);
  const auto may_move = [&](const auto& entry) {
    return !std::ranges::all_of(entry.second, [&](ChannelId next) { return waits.contains(next); });
  };
  while (std::erase_if(waits, may_move) > 0) continue;
  if (waits.empty()) return {};
  Route walk;
  ChannelId channel = waits.begin()->first;
  for (; std::ranges::count(walk, channel) == 0; channel = *waits.at(channel).begin()) walk.push_back(channel);
  return {std::ranges::find(walk, channel), walk.end()};
}

}  // namespace weft::ethernet
