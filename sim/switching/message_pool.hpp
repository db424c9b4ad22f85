#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sim/switching/calendar.hpp"

namespace weft {

/// What every switching rule keeps of a message under way.
struct Traveller {
  Delivery delivery{};
  Ticks claimed = 0;  ///< When it claimed the channel that it waits for.
  Slot behind = no_slot;
  std::uint16_t hops = 0;
  std::uint16_t hop = 0;  ///< The first hop that it has not been granted.
  bool in_gateway = false;

  /// Notes that the header starts on its next hop, which is `lane`.
  void start(const Lane& lane, Ticks time) {
    delivery.waits.add(hop++, in_gateway, time - claimed);
    in_gateway = lane.into_gateway;
  }
};

/// Messages waiting for one channel, linked through `Traveller::behind`.
struct WaitingLine {
  Slot first = no_slot;
  Slot last = no_slot;

  [[nodiscard]] bool empty() const { return first == no_slot; }
};

/// Messages under way and their routes. The slot freed last is used first, which keeps the pool in the cache.
template <class Message, class Hop>
class MessagePool {
 public:
  explicit MessagePool(std::size_t most_hops) : stride_(most_hops) {}

  Slot add(MessageId id, Ticks now, std::span<const ChannelId> route) {
    if (free_.empty()) {
      free_.push_back(static_cast<Slot>(messages_.size()));
      messages_.emplace_back();
      hops_.resize(hops_.size() + stride_);
    }
    const Slot slot = free_.back();
    free_.pop_back();
    Message& message = messages_[slot] = Message{};
    message.delivery = {.id = id, .birth = now};
    message.hops = static_cast<std::uint16_t>(route.size());
    std::ranges::transform(route, hops(slot), [](ChannelId channel) { return Hop{channel}; });
    return slot;
  }

  /// Frees the slot, and returns the message's record.
  Delivery deliver(Slot slot, Ticks time) {
    free_.push_back(slot);
    messages_[slot].delivery.time = time;
    return messages_[slot].delivery;
  }

  [[nodiscard]] Message& operator[](Slot slot) { return messages_[slot]; }
  [[nodiscard]] const Message& operator[](Slot slot) const { return messages_[slot]; }
  [[nodiscard]] Hop* hops(Slot slot) { return &hops_[slot * stride_]; }
  [[nodiscard]] const Hop* hops(Slot slot) const { return &hops_[slot * stride_]; }
  [[nodiscard]] std::size_t size() const { return messages_.size() - free_.size(); }

  void join(WaitingLine& line, Slot slot) {
    messages_[slot].behind = no_slot;
    (line.empty() ? line.first : messages_[line.last].behind) = slot;
    line.last = slot;
  }

  Slot leave(WaitingLine& line) {
    const Slot slot = line.first;
    line.first = messages_[slot].behind;
    return slot;
  }

 private:
  std::size_t stride_;
  std::vector<Message> messages_;
  std::vector<Hop> hops_;
  std::vector<Slot> free_;
};

}  // namespace weft
