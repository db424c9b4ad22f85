// With buffers that never fill, a message's start on a channel is known as soon as it claims it.

#include <algorithm>
#include <cstdint>

#include "sim/switching/message_pool.hpp"

namespace weft {
namespace {

class StoreAndForward : public Switching {
 public:
  explicit StoreAndForward(const Timing& timing)
      : timing_(&timing), channels_(timing.states<ChannelState>()), messages_(timing) {
    messages_.require_oblivious_routing();
  }

  void send(const Message& message, Ticks now) override {
    const Slot slot = messages_.add(message, now);
    if (messages_[slot].hops == 0) return deliveries.push_back(messages_.deliver(slot, now));
    claim(slot, now);
  }

  void run_until(Ticks time) override {
    claims_.run_until(time, [this](Slot slot, Ticks when) { claim(slot, when); });
  }

  [[nodiscard]] Ticks next_event() const override { return claims_.next_event(); }
  [[nodiscard]] std::size_t travelling() const override { return messages_.size(); }
  [[nodiscard]] bool can_block() const override { return false; }

  [[nodiscard]] Usage usage(ChannelId id, Ticks now) const override {
    const ChannelState& channel = channels_[id];
    return {channel.booked - std::max<Ticks>(0, channel.free_at - now), channel.messages};
  }

 private:
  struct ChannelState {
    ChannelTimes times;
    Ticks free_at = 0;
    Ticks booked = 0;
    std::uint64_t messages = 0;
  };

  void claim(Slot slot, Ticks time) {
    Traveller& message = messages_[slot];
    const PlainHop* route = messages_.hops(slot);
    const Bytes size = message.delivery.message.size;
    const bool is_usual = size == timing_->flit_size;
    // Claims from a single feeder come in the order of its starts, so they need no event.
    do {
      const ChannelId id = route[message.hop].channel;
      ChannelState& channel = channels_[id];
      const Ticks crossing = is_usual ? channel.times.crossing : timing_->crossing(id, size);
      const Ticks delay = is_usual ? channel.times.delay : timing_->delay(timing_->fabric->channels[id], size);
      const Ticks held = channel.times.is_fat_pipe ? 0 : crossing;
      const Ticks start = std::max(time, channel.free_at);
      message.claimed = time;
      message.start(channel.times, start);
      if (message.hop == 1) depart(message.delivery.message, start + crossing);
      channel.free_at = start + held;
      channel.booked += held;
      ++channel.messages;
      time = start + crossing + delay;
      if (message.hop == message.hops) return deliveries.push_back(messages_.deliver(slot, time));
    } while (channels_[route[message.hop].channel].times.single_feeder);
    claims_.push(time, message.delivery.message.id, slot);
  }

  const Timing* timing_;
  std::vector<ChannelState> channels_;
  MessagePool<Traveller, PlainHop> messages_;
  Calendar claims_;
};

}  // namespace

std::unique_ptr<Switching> store_and_forward(const Timing& timing) { return std::make_unique<StoreAndForward>(timing); }

}  // namespace weft
