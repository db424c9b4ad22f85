#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <tuple>

#include "sim/optical/packet.hpp"

namespace weft::optical_switch {

/// What a packet needs free at once, as indices of a switch's ports, in order.
using Needs = boost::container::small_vector<std::uint16_t, 4>;

/// What is taken by a passing packet: an output, or the tuner that all outputs share.
class Port {
 public:
  /// It is busy for `tuning`, and one of its `wavelengths` for `holding`.
  explicit Port(Ticks tuning, std::size_t wavelengths = 0, Ticks holding = 0)
      : tuning_(tuning), holding_(holding), released_(wavelengths) {}

  [[nodiscard]] Ticks free_at() const { return free_at_; }
  [[nodiscard]] std::uint64_t packets() const { return packets_; }
  /// The least mean time between packets.
  [[nodiscard]] double spacing() const {
    return std::max(static_cast<double>(tuning_),
                    released_.empty() ? 0 : static_cast<double>(holding_) / static_cast<double>(released_.size()));
  }

  void take(Ticks now) {
    free_at_ = now + tuning_;
    ++packets_;
    if (released_.empty()) return;
    released_[(packets_ - 1) % released_.size()] = now + holding_;
    free_at_ = std::max(free_at_, released_[packets_ % released_.size()]);
  }

 private:
  Ticks tuning_;
  Ticks holding_;
  std::vector<Ticks> released_;  ///< A ring, as wavelengths come free in the order in which they were taken.
  Ticks free_at_ = 0;
  std::uint64_t packets_ = 0;
};

/// A switch and its delay line. A circling packet tries at one phase of the loop, so the next to get through can be
/// looked up, and a try that must fail costs no event.
class Switch {
 public:
  struct Passage {
    Slot packet;
    Ticks arrival;
    Ticks end;  ///< Of its time in the delay line.
    bool lost;
  };

  struct Rules {
    Ticks loop_delay;
    std::optional<std::size_t> max_loops;
    std::function<void(Slot, Needs&)> needs;
    std::function<void(const Passage&)> ended;
  };

  Switch(std::vector<Port> ports, Rules rules) : ports_(std::move(ports)), rules_(std::move(rules)) {}

  void expect(Ticks arrival, MessageId id, Slot packet) { events_.push({arrival, id, packet, Event::arrival}); }
  [[nodiscard]] Ticks next_event() const { return events_.empty() ? end_of_time : events_.top().time; }
  void run_before(Ticks horizon);

  [[nodiscard]] std::size_t circling() const { return circling_; }
  [[nodiscard]] const std::vector<Port>& ports() const { return ports_; }

 private:
  struct Circle;

  struct Event {
    enum Kind : std::uint8_t { arrival, retry, last_chance_gone };

    Ticks time;
    MessageId id;
    Slot packet;
    Kind kind;
    Circle* circle = nullptr;  ///< Of a packet that is, or was, in the delay line.

    bool operator>(const Event& other) const {
      return std::tie(time, id, kind) > std::tie(other.time, other.id, other.kind);
    }
  };

  /// The circling packets that have the same needs.
  struct Circle {
    struct Rider {
      Slot packet;
      Ticks arrival;
    };

    Needs needs;
    std::map<std::pair<Ticks, MessageId>, Rider> by_phase;
    std::pair<Ticks, MessageId> next_try{-1, 0};
  };

  [[nodiscard]] Ticks free_at(const Needs& needs) const;
  void pass(const Event& event, const Needs& needs, Ticks arrival);
  void arrive(const Event& event);
  void retry(const Event& event);
  /// Takes the packet out of its circle, if it is still there.
  void leave(const Event& event);
  Circle& circle_for(const Needs& needs);
  void plan_next_try(Circle& circle, Ticks from);

  std::vector<Port> ports_;
  Rules rules_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::map<Needs, Circle*> circles_;
  std::deque<Circle> pool_;  ///< An empty circle is used again, never freed, as old events point to it.
  std::vector<Circle*> unused_;
  std::size_t circling_ = 0;
};

}  // namespace weft::optical_switch
