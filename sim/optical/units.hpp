#pragma once

#include <cstdint>
#include <functional>
#include <queue>

#include "sim/optical/packet.hpp"

namespace weft::optical_switch {

/// Every scheduling unit. Each visits its CPUs in turn, and sends one packet per visit.
class Units {
 public:
  /// `durations` is how long a packet lasts on each unit's wavelength. `start` is told of each transmission.
  Units(const std::vector<Ticks>& durations, std::size_t cpus, Packets& packets,
        std::function<void(Slot, Ticks)> start);

  /// A packet is born, no earlier than the last.
  void add(Slot packet, std::size_t unit, std::size_t cpu);
  /// Starts every transmission up to and at `time`.
  void run_until(Ticks time);
  [[nodiscard]] Ticks next_event() const { return backlogged_.empty() ? end_of_time : backlogged_.top().first; }

 private:
  struct Poller {
    Ticks duration;
    Ticks free_at = 0;
    std::uint32_t waiting = 0;
    std::uint32_t last_cpu = 0;
  };
  struct Queue {
    Slot first = no_slot;
    Slot last = no_slot;
  };
  using Due = std::pair<Ticks, std::size_t>;

  void send(Poller& unit, std::size_t cpu, Slot packet, Ticks now);

  std::size_t cpus_;
  Packets* packets_;
  std::function<void(Slot, Ticks)> start_;
  std::vector<Poller> units_;
  std::vector<Queue> queues_;
  std::priority_queue<Due, std::vector<Due>, std::greater<>> backlogged_;
};

}  // namespace weft::optical_switch
