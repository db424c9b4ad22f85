// Store-and-forward switching as its rules read. Nothing is worked out ahead of its time.

#include <cstdint>
#include <optional>
#include <utility>

#include "sim/switching/message_pool.hpp"

namespace weft {
namespace {

class LimitedBuffers : public Switching {
 public:
  explicit LimitedBuffers(const Timing& timing)
      : timing_(&timing), channels_(timing.states<ChannelState>()), messages_(timing) {
    for (ChannelState& channel : channels_) channel.room = channel.times.buffer;
  }

  void send(const Message& message, Ticks now) override {
    now_ = now;
    arrive(messages_.add(message, now));
  }

  void run_until(Ticks time) override {
    events_.run_until(time, [this](Slot slot, Ticks when) {
      now_ = when;
      if (messages_[slot].crossing)
        has_crossed(slot);
      else
        arrive(slot);
    });
  }

  [[nodiscard]] Ticks next_event() const override { return events_.next_event(); }
  [[nodiscard]] std::size_t travelling() const override { return messages_.size(); }

  [[nodiscard]] Usage usage(ChannelId id, Ticks now) const override {
    Usage usage = channels_[id].usage;
    usage.stalled += now - channels_[id].stalled_since.value_or(now);
    return usage;
  }

 private:
  struct ChannelState {
    ChannelTimes times;
    Ticks sending = 0;  ///< The crossing time of the packet that is on it.
    std::int32_t room = 0;
    bool busy = false;
    std::optional<Ticks> stalled_since{};
    Usage usage{};
    WaitingLine line{};
  };

  struct Packet : Traveller {
    ChannelState* buffer = nullptr;  ///< Where it takes up room.
    bool crossing = false;
  };

  void arrive(Slot slot) {
    Packet& packet = messages_[slot];
    if (packet.hop == packet.hops) return deliveries.push_back(messages_.deliver(slot, now_));
    messages_.choose_way(
        slot, [this](ChannelId way) { return messages_.length(channels_[way].line) + (channels_[way].busy ? 1 : 0); });
    packet.claimed = now_;
    ChannelState& wanted = channels_[messages_.hops(slot)[packet.hop].channel];
    messages_.join(wanted.line, slot);
    try_to_start(wanted);
  }

  void try_to_start(ChannelState& channel) {
    if (channel.busy || channel.line.empty()) return;
    Packet& packet = messages_[channel.line.first];
    const bool needs_room = !channel.times.into_store && packet.hop + 1 < packet.hops;
    if (needs_room && channel.room == 0) {
      if (!channel.stalled_since) channel.stalled_since = now_;
      return;
    }
    channel.usage.stalled += now_ - std::exchange(channel.stalled_since, {}).value_or(now_);
    channel.room -= needs_room ? 1 : 0;
    channel.busy = packet.crossing = true;
    const Bytes size = packet.delivery.message.size;
    const auto id = static_cast<ChannelId>(&channel - channels_.data());
    channel.sending = size == timing_->flit_size ? channel.times.crossing : timing_->crossing(id, size);
    packet.start(channel.times, now_);
    messages_.leave_queues(channel.line.first);
    if (packet.hop == 1) depart(packet.delivery.message, now_ + channel.sending);
    events_.push(now_ + channel.sending, packet.delivery.message.id, messages_.leave(channel.line));
    if (ChannelState* left = std::exchange(packet.buffer, needs_room ? &channel : nullptr)) {
      ++left->room;
      try_to_start(*left);
    }
  }

  void has_crossed(Slot slot) {
    Packet& packet = messages_[slot];
    ChannelState& channel = channels_[messages_.hops(slot)[packet.hop - 1].channel];
    channel.busy = packet.crossing = false;
    channel.usage.held += channel.sending;
    ++channel.usage.messages;
    try_to_start(channel);
    if (channel.times.delay > 0)
      events_.push(now_ + channel.times.delay, packet.delivery.message.id, slot);
    else
      arrive(slot);
  }

  const Timing* timing_;
  std::vector<ChannelState> channels_;
  MessagePool<Packet, PlainHop> messages_;
  Calendar events_;
  Ticks now_ = 0;
};

}  // namespace

std::unique_ptr<Switching> store_and_forward_limited(const Timing& timing) {
  return std::make_unique<LimitedBuffers>(timing);
}

}  // namespace weft
