// Wormhole switching as its rules read, with no arithmetic on times. It is the check of the fast path.

#include <cstdint>
#include <queue>
#include <tuple>

#include "sim/switching/message_pool.hpp"

namespace weft {
namespace {

class FlitByFlit : public Switching {
 public:
  explicit FlitByFlit(const Timing& timing)
      : timing_(&timing), channels_(timing.states<ChannelState>()), messages_(timing) {}

  void send(const Message& message, Ticks now) override {
    now_ = now;
    const Slot slot = messages_.add(message, now);
    if (messages_[slot].hops == 0) return deliveries.push_back(messages_.deliver(slot, now));
    messages_[slot].flits = timing_->flits_of(message.size);
    claim(slot);
  }

  void run_until(Ticks time) override {
    while (!events_.empty() && events_.top().time <= time) {
      const Event event = events_.top();
      events_.pop();
      now_ = event.time;

      flit_has_crossed(event.slot, event.hop);
    }
  }

  [[nodiscard]] Ticks next_event() const override { return events_.empty() ? end_of_time : events_.top().time; }
  [[nodiscard]] std::size_t travelling() const override { return messages_.size(); }
  [[nodiscard]] Usage usage(ChannelId id, Ticks /*now*/) const override { return channels_[id].usage; }

 private:
  struct ChannelState {
    ChannelTimes times;
    bool held = false;
    Ticks held_since = 0;
    Usage usage{};
    WaitingLine line{};
  };

  struct Hop {
    ChannelId channel = 0;
    std::int32_t started = 0;
    std::int32_t arrived = 0;
    bool crossing = false;
  };

  struct Worm : Traveller {
    std::int32_t flits = 1;
  };

  struct Event {
    Ticks time;
    std::uint64_t rank;
    Slot slot;
    std::uint16_t hop;

    bool operator>(const Event& other) const { return std::tie(time, rank) > std::tie(other.time, other.rank); }
  };

  ChannelState& channel(Slot slot, std::size_t hop) { return channels_[messages_.hops(slot)[hop].channel]; }
  bool ends_in_store(Slot slot, std::size_t hop) {
    return hop + 1 == messages_[slot].hops || channel(slot, hop).times.into_store;
  }
  void claim(Slot slot) {
    messages_.choose_way(
        slot, [this](ChannelId way) { return messages_.length(channels_[way].line) + (channels_[way].held ? 1 : 0); });
    messages_[slot].claimed = now_;
    ChannelState& wanted = channel(slot, messages_[slot].hop);
    if (wanted.held)
      messages_.join(wanted.line, slot);
    else
      grant(slot);
  }

  void grant(Slot slot) {
    Traveller& message = messages_[slot];
    const std::size_t hop = message.hop;
    message.start(channel(slot, hop).times, now_);
    channel(slot, hop).held = true;
    channel(slot, hop).held_since = now_;
    try_to_start(slot, hop);
  }

  void release(ChannelState& freed) {
    freed.held = false;
    freed.usage.held += now_ - freed.held_since;
    ++freed.usage.messages;
    if (!freed.line.empty()) grant(messages_.leave(freed.line));
  }

  void try_to_start(Slot slot, std::size_t k) {
    Hop* hops = messages_.hops(slot);
    if (k >= messages_[slot].hop || hops[k].crossing) return;
    if (hops[k].started == (k == 0 ? messages_[slot].flits : hops[k - 1].arrived)) return;
    const ChannelTimes& times = channel(slot, k).times;
    if (!ends_in_store(slot, k) && hops[k].started - hops[k + 1].started == times.buffer) return;
    hops[k].crossing = true;
    ++hops[k].started;
    events_.push(
        {now_ + times.crossing, tie_rank(messages_[slot].delivery.message.id), slot, static_cast<std::uint16_t>(k)});
    if (k == 0 || ends_in_store(slot, k - 1)) return;
    if (hops[k].started == messages_[slot].flits)
      release(channel(slot, k - 1));
    else
      try_to_start(slot, k - 1);
  }

  void flit_has_crossed(Slot slot, std::size_t k) {
    Hop& hop = messages_.hops(slot)[k];
    hop.crossing = false;
    if (hop.started == messages_[slot].flits && ends_in_store(slot, k)) release(channel(slot, k));
    try_to_start(slot, k);
    flit_arrives(slot, k);
  }

  void flit_arrives(Slot slot, std::size_t k) {
    const std::int32_t arrived = ++messages_.hops(slot)[k].arrived;
    if (k + 1 == messages_[slot].hops) {
      if (arrived == messages_[slot].flits) deliveries.push_back(messages_.deliver(slot, now_));
    } else if (arrived == 1) {
      claim(slot);
    } else {
      try_to_start(slot, k + 1);
    }
  }

  const Timing* timing_;
  std::vector<ChannelState> channels_;
  MessagePool<Worm, Hop> messages_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  Ticks now_ = 0;
};

}  // namespace

std::unique_ptr<Switching> flit_by_flit(const Timing& timing) { return std::make_unique<FlitByFlit>(timing); }

}  // namespace weft
