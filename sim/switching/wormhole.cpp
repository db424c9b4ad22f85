// The fast path. Flit f starts on hop k at
//
//   s(f, k) = max(s(f, k−1) + t(k−1), s(f−1, k) + t(k), s(f − B, k+1)),
//
// a longest path through a grid from the header's starts s(0, j). Such a path does best to spend all its spare flits
// on the slowest hop that it touches. So for the last flit F,
//
//   s(F, k) = max(s(F, k−1) + t(k−1), max over j ≥ k of s(0, j) + (F − B(j − k)) · max t(k…j)),
//
// where j ends at a store, or where the flits run out. A channel's release is thus known as soon as the header has been
// granted hop j, and the next message in line is granted the channel ahead of time. Only claims are events.

#include <algorithm>
#include <cstdint>

#include "sim/switching/message_pool.hpp"

namespace weft {
namespace {

class Wormhole : public Switching {
 public:
  explicit Wormhole(const Timing& timing) : timing_(&timing), channels_(timing.states<ChannelState>()), worms_(timing) {
    worms_.require_oblivious_routing();
  }

  void send(const Message& message, Ticks now) override {
    const Slot slot = worms_.add(message, now);
    if (worms_[slot].hops == 0) return deliveries.push_back(worms_.deliver(slot, now));
    worms_[slot].last_flit = timing_->flits_of(message.size) - 1;
    claim(slot, now);
  }

  void run_until(Ticks time) override {
    claims_.run_until(time, [this](Slot slot, Ticks when) { claim(slot, when); });
  }

  [[nodiscard]] Ticks next_event() const override { return claims_.next_event(); }
  [[nodiscard]] std::size_t travelling() const override { return worms_.size(); }

  [[nodiscard]] Usage usage(ChannelId id, Ticks now) const override {
    const ChannelState& channel = channels_[id];
    return {channel.held - std::max<Ticks>(0, channel.free_at - now), channel.messages};
  }

  // Each channel waits for one other at most, so a walk from it either ends or runs into a cycle.
  [[nodiscard]] Route deadlock() const override {
    std::vector<ChannelId> reached_from(channels_.size(), no_channel);
    for (ChannelId first = 0; first < channels_.size(); ++first) {
      ChannelId at = first;
      for (; at != no_channel && reached_from[at] == no_channel; at = awaited_by(at)) reached_from[at] = first;
      if (at == no_channel || reached_from[at] != first) continue;
      Route cycle{at};
      while (awaited_by(cycle.back()) != at) cycle.push_back(awaited_by(cycle.back()));
      return cycle;
    }
    return {};
  }

 private:
  struct alignas(64) ChannelState {
    ChannelTimes times;
    Ticks free_at = 0;
    Ticks held = 0;
    std::uint64_t messages = 0;
    WaitingLine line{};
    Slot holder = no_slot;  ///< The worm whose turn it is, while the end of that turn is unknown.
  };

  struct Hop {
    ChannelId channel = 0;
    Ticks header_start = 0;
  };

  struct Worm : Traveller {
    Ticks tail_ready = 0;  ///< When the last flit reaches `tail_hop`.
    std::int32_t last_flit = 0;
    std::int32_t buffered = 0;   ///< Flits that fit between `tail_hop` and the header.
    std::uint16_t tail_hop = 0;  ///< The first hop on which the last flit's start is not yet known.
    bool in_store = true;        ///< Of the header.
    bool tail_in_store = true;
    bool is_in_line = false;
  };

  /// The channel for which the holder of this one stands in line.
  [[nodiscard]] ChannelId awaited_by(ChannelId held) const {
    const Slot slot = channels_[held].holder;
    return slot != no_slot && worms_[slot].is_in_line ? worms_.hops(slot)[worms_[slot].hop].channel : no_channel;
  }

  void claim(Slot slot, Ticks time) {
    if (!join_line(slot, time)) return;
    grant(slot);
    while (!granted_.empty()) {
      const Slot next = granted_.back();
      granted_.pop_back();
      grant(next);
    }
  }

  /// Returns whether the channel's turn for this worm is known at once.
  bool join_line(Slot slot, Ticks time) {
    Worm& worm = worms_[slot];
    worm.claimed = time;
    ChannelState& channel = channels_[worms_.hops(slot)[worm.hop].channel];
    worm.is_in_line = channel.holder != no_slot;
    if (worm.is_in_line)
      worms_.join(channel.line, slot);
    else
      channel.holder = slot;
    return !worm.is_in_line;
  }

  void grant(Slot slot) {
    Worm& worm = worms_[slot];
    Hop* hops = worms_.hops(slot);
    Ticks arrival = 0;
    do {
      const ChannelState& channel = channels_[hops[worm.hop].channel];
      const Ticks start = hops[worm.hop].header_start = std::max(worm.claimed, channel.free_at);
      worm.start(channel.times, start);
      const bool last = worm.hop == worm.hops;
      worm.in_store = last || channel.times.into_store;
      worm.buffered += channel.times.buffer;
      while (worm.tail_hop < worm.hop && (worm.in_store || worm.buffered > worm.last_flit)) settle_tail(worm, hops);
      if (last) {
        deliveries.push_back(worms_.deliver(slot, worm.tail_ready));
        return;
      }
      arrival = start + channel.times.crossing;
      // Claims from a single feeder come in the order of its grants, so they need no event.
      if (!channels_[hops[worm.hop].channel].times.single_feeder) {
        claims_.push(arrival, worm.delivery.message.id, slot);
        return;
      }
    } while (join_line(slot, arrival));
  }

  /// Works out when the last flit starts on `tail_hop`, and releases the channels that this frees.
  void settle_tail(Worm& worm, const Hop* hops) {
    const std::size_t k = worm.tail_hop++;
    Ticks start = worm.tail_ready;
    Ticks slowest = 0;
    Ticks spare_flits = worm.last_flit;
    for (std::size_t j = k; j < worm.hop; ++j) {
      const ChannelTimes& times = channels_[hops[j].channel].times;
      slowest = std::max(slowest, times.crossing);
      start = std::max(start, hops[j].header_start + spare_flits * slowest);
      spare_flits -= times.buffer;
    }
    const ChannelTimes& times = channels_[hops[k].channel].times;
    if (!worm.tail_in_store) release(hops[k - 1], start);
    worm.tail_in_store = worm.in_store && worm.tail_hop == worm.hop;
    if (worm.tail_in_store) release(hops[k], start + times.crossing);
    worm.tail_ready = start + times.crossing;
    worm.buffered -= times.buffer;
  }

  void release(const Hop& hop, Ticks time) {
    ChannelState& channel = channels_[hop.channel];
    channel.free_at = time;
    channel.held += time - hop.header_start;
    ++channel.messages;
    channel.holder = channel.line.empty() ? no_slot : worms_.leave(channel.line);
    if (channel.holder == no_slot) return;
    worms_[channel.holder].is_in_line = false;
    granted_.push_back(channel.holder);
  }

  const Timing* timing_;
  std::vector<ChannelState> channels_;
  MessagePool<Worm, Hop> worms_;
  Calendar claims_;
  std::vector<Slot> granted_;  ///< Worms whose turn has just become known.
};

}  // namespace

std::unique_ptr<Switching> wormhole(const Timing& timing) { return std::make_unique<Wormhole>(timing); }

}  // namespace weft
