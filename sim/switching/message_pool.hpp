#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <vector>

#include "sim/switching/calendar.hpp"
#include "sim/switching/class_counts.hpp"
#include "sim/switching/way_choice.hpp"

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

  void require_oblivious_routing() const {
    if (!is_oblivious_) throw std::logic_error("this switching rule needs an oblivious routing");
  }

  /// Under a routing that is not oblivious, `choose_way` must give the message each of its hops.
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
    const Header header = timing_->header_for(message);
    if (!is_oblivious_) {
      headers_.resize(messages_.size());
      headers_[slot] = header;
      buffers_held_.resize(queued_.is_in_use() ? messages_.size() : 0);
      state.hops = routing_->has_arrived(header) ? 0 : unknown_hops;
      return slot;
    }
    route_.clear();
    routing_->extend_by_chance(route_, header);
    if (timing_->defers_flight)
      state.delivery.flight = timing_->take_out_flight(route_, timing_->flits_of(message.size));
    state.hops = static_cast<std::uint16_t>(route_.size());
    std::ranges::transform(route_, hops(slot), [](ChannelId channel) { return Hop{channel}; });
    return slot;
  }

  /// Sets the message's next hop, unless its route is known. `crowd` counts the messages on and before a channel.
  template <class Crowd>
  void choose_way(Slot slot, const Crowd& crowd) {
    if (is_oblivious_) return;
    State& state = messages_[slot];
    Header& header = headers_[slot];
    Ways ways;
    find_ways(*routing_, routing_->choice(), header, [&](Way way) { return static_cast<double>(queued_[way]); }, ways);
    // These rules have no virtual channels to escape to.
    if (!ways.front().is_escape) std::erase_if(ways, [](Way way) { return way.is_escape; });
    std::ranges::rotate(ways, ways.begin() + static_cast<std::ptrdiff_t>(header.pick(ways.size())));
    const Way best = *std::ranges::min_element(ways, {}, [&](Way way) { return crowd(way.channel); });
    hops(slot)[state.hop] = Hop{best.channel};
    if (queued_.is_in_use()) count_in_queues(slot, header.arrived_by, best);
    if (timing_->defers_flight) state.delivery.flight += timing_->channels[best.channel].delay;
    header = header.after(best);
    if (routing_->has_arrived(header)) state.hops = static_cast<std::uint16_t>(state.hop + 1);
  }

  /// The message starts on the way that it has chosen, and so leaves the buffer that it has waited in.
  void leave_queues(Slot slot) {
    if (!queued_.is_in_use()) return;
    queued_.add(headers_[slot].arrived_by, -1);
    if (buffers_held_[slot].channel != no_channel) queued_.add(buffers_held_[slot], -1);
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

  /// A waiting message counts for the way that it wants, and for the way by which it has come.
  void count_in_queues(Slot slot, Way held, Way wanted) {
    queued_.add(wanted, 1);
    if (held.channel != no_channel) queued_.add(held, 1);
    buffers_held_[slot] = held;
  }

  const Timing* timing_;
  const Routing* routing_;
  bool is_oblivious_ = routing_->is_oblivious();
  std::size_t stride_;
  Route route_;
  std::vector<State> messages_;
  std::vector<Header> headers_;  ///< Unless the routing is oblivious.
  // For UGAL.
  ClassCounts queued_{*timing_->fabric};
  std::vector<Way> buffers_held_;

  std::vector<Hop> hops_;
  std::vector<Slot> free_;
};

}  // namespace weft
