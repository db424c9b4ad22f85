// With buffers that never fill, a message's start on a channel is known as soon as it claims it.

#include <algorithm>
#include <utility>

#include "sim/switching/message_pool.hpp"

namespace weft {
namespace {

class StoreAndForward : public Switching {
 public:
  explicit StoreAndForward(const Timing& timing)
      : channels_(timing.states<ChannelState>()), messages_(timing.most_hops) {
    for (ChannelState& channel : channels_)
      if (channel.lane.is_fat_pipe) channel.lane.delay += std::exchange(channel.lane.crossing, 0);
  }

  void run_until(Ticks time) override {
    claims_.run_until(time, [this](Slot slot, Ticks when) { claim(slot, when); });
  }

  [[nodiscard]] std::size_t travelling() const override { return messages_.size(); }
  [[nodiscard]] bool can_block() const override { return false; }

  [[nodiscard]] Usage usage(ChannelId id, Ticks now) const override {
    const ChannelState& channel = channels_[id];
    const Ticks booked = static_cast<Ticks>(channel.messages) * channel.lane.crossing;
    return {booked - std::max<Ticks>(0, channel.free_at - now), channel.messages};
  }

 private:
  struct ChannelState {
    Lane lane;
    Ticks free_at = 0;
    std::uint64_t messages = 0;
  };

  void launch(MessageId id, Ticks now, std::span<const ChannelId> route) override {
    claim(messages_.add(id, now, route), now);
  }

  void claim(Slot slot, Ticks time) {
    Traveller& message = messages_[slot];
    const ChannelId* route = messages_.hops(slot);
    // Claims from a single feeder come in the order of its starts, so they need no event.
    do {
      ChannelState& channel = channels_[route[message.hop]];
      const Ticks start = std::max(time, channel.free_at);
      message.claimed = time;
      message.start(channel.lane, start);
      channel.free_at = start + channel.lane.crossing;
      ++channel.messages;
      time = channel.free_at + channel.lane.delay;
      if (message.hop == message.hops) return deliveries.push_back(messages_.deliver(slot, time));
    } while (channels_[route[message.hop]].lane.single_feeder);
    claims_.push(time, message.delivery.id, slot);
  }

  std::vector<ChannelState> channels_;
  MessagePool<Traveller, ChannelId> messages_;
  Calendar claims_;
};

}  // namespace

std::unique_ptr<Switching> store_and_forward(const Timing& timing) { return std::make_unique<StoreAndForward>(timing); }

}  // namespace weft
