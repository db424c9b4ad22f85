#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <stdexcept>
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

  /// Notes that the header starts on its next hop, which has these times.
  void start(const ChannelTimes& times, Ticks time) {
    delivery.waits.add(hop++, in_gateway, time - claimed);
    in_gateway = times.into_gateway;
  }
};

/// All that the simplest rules keep of a hop.
struct PlainHop {
  ChannelId channel = 0;
};

/// Messages waiting for one channel, linked through `Traveller::behind`.
struct WaitingLine {
  Slot first = no_slot;
  Slot last = no_slot;

  [[nodiscard]] bool empty() const { return first == no_slot; }
};

/// Messages under way and their routes. The slot freed last is used first, which keeps the pool in the cache.
template <class State, class Hop>
class MessagePool {
 public:
  explicit MessagePool(const Timing& timing)
      : timing_(&timing), routing_(timing.fabric->routing.get()), stride_(routing_->most_hops()) {}

  void require_fixed_routes() const {
    if (!routing_->is_fixed()) throw std::logic_error("this switching rule needs a fixed routing");
  }

  /// Under a routing that is not fixed, `choose_way` must give the message each of its hops.
  Slot add(const Message& message, Ticks now) {
    if (free_.empty()) {
      free_.push_back(static_cast<Slot>(messages_.size()));
      messages_.emplace_back();
      hops_.resize(hops_.size() + stride_);
    }
    const Slot slot = free_.back();
    free_.pop_back();
    State& state = messages_[slot] = State{};
    state.delivery = {.message = message, .birth = now};
    if (!is_fixed_) {
      state.hops = routing_->ways_on({message.from, message.to}).empty() ? 0 : unknown_hops;
      return slot;
    }
    route_.clear();
    routing_->extend(route_, message.from, message.to);
    if (timing_->defers_flight)
      state.delivery.flight = timing_->take_out_flight(route_, timing_->flits_of(message.size));
    state.hops = static_cast<std::uint16_t>(route_.size());
    std::ranges::transform(route_, hops(slot), [](ChannelId channel) { return Hop{channel}; });
    return slot;
  }

  /// Sets the message's next hop, unless its route is fixed: the way on whose channel `crowd` is least.
  template <class Crowd>
  void choose_way(Slot slot, const Crowd& crowd) {
    if (is_fixed_) return;
    State& state = messages_[slot];
    Header header{state.delivery.message.from, state.delivery.message.to, state.hop};
    if (state.hop > 0) header.arrived_by = {hops(slot)[state.hop - 1].channel};
    const Way best = std::ranges::min(routing_->ways_on(header), {}, [&](Way way) { return crowd(way.channel); });
    hops(slot)[state.hop] = Hop{best.channel};
    if (timing_->defers_flight) state.delivery.flight += timing_->channels[best.channel].delay;
    if (routing_->ways_on(header.after(best)).empty()) state.hops = static_cast<std::uint16_t>(state.hop + 1);
  }

  /// Frees the slot, and returns the message's record.
  Delivery deliver(Slot slot, Ticks time) {
    free_.push_back(slot);
    messages_[slot].delivery.time = time;
    return messages_[slot].delivery;
  }

  [[nodiscard]] State& operator[](Slot slot) { return messages_[slot]; }
  [[nodiscard]] const State& operator[](Slot slot) const { return messages_[slot]; }
  [[nodiscard]] Hop* hops(Slot slot) { return &hops_[slot * stride_]; }
  [[nodiscard]] const Hop* hops(Slot slot) const { return &hops_[slot * stride_]; }
  [[nodiscard]] std::size_t size() const { return messages_.size() - free_.size(); }

  [[nodiscard]] std::size_t length(const WaitingLine& line) const {
    std::size_t count = 0;
    for (Slot slot = line.first; slot != no_slot && count < longest_counted; slot = messages_[slot].behind) ++count;
    return count;
  }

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
  static constexpr std::size_t longest_counted = 64;
  static constexpr std::uint16_t unknown_hops = std::numeric_limits<std::uint16_t>::max();

  const Timing* timing_;
  const Routing* routing_;
  bool is_fixed_ = routing_->is_fixed();
  std::size_t stride_;
  Route route_;
  std::vector<State> messages_;
  std::vector<Hop> hops_;
  std::vector<Slot> free_;
};

}  // namespace weft
