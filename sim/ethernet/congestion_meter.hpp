#pragma once

#include <array>

#include "core/ethernet_settings.hpp"
#include "core/outcome.hpp"
#include "sim/switching/timing.hpp"

namespace weft {

/// What befalls the packets of an Ethernet fabric, its switches' queues, and the rates of its first messages.
class CongestionMeter {
 public:
  using Counts = std::array<double, packet_event_kinds>;

  explicit CongestionMeter(const Timing& timing) : timing_(&timing), queues_(timing.channels.size()) {}

  /// Forgets what has happened so far.
  void restart(Ticks now);

  void count(PacketEvent event) { ++counts_[static_cast<std::size_t>(event)]; }
  void set_queue(ChannelId channel, Bytes length, Ticks now) {
    Queue& queue = queues_[channel];
    queue.area += queue.length * static_cast<double>(now - std::exchange(queue.since, now));
    Bytes& longest = longest_[bin_at(now)];
    longest = std::max({longest, queue.length, length});
    queue.highest = std::max(queue.highest, queue.length = length);
  }
  /// For fetching ahead.
  [[nodiscard]] const void* state_of(ChannelId channel) const { return &queues_[channel]; }
  /// Returns the number under which it follows the message, if it does.
  std::optional<std::size_t> follow(const Message& message);
  void add_arrived(std::size_t followed, Bytes payload, Ticks now) { flows_[followed].arrived[bin_at(now)] += payload; }

  [[nodiscard]] const Counts& counts() const { return counts_; }
  /// The table `queues`, from the highest queue down.
  [[nodiscard]] std::vector<Detail> queues(Ticks now) const;
  /// The table `series`, whose time starts at `origin`.
  [[nodiscard]] std::vector<Detail> series(Ticks now, Seconds origin) const;

 private:
  static constexpr std::size_t bins = 128;
  using Bins = std::array<Bytes, bins>;

  struct Queue {
    Bytes length = 0;
    Bytes highest = 0;
    double area = 0;
    Ticks since = 0;
  };
  struct Flow {
    Message message;
    Bins arrived{};
  };

  std::size_t bin_at(Ticks now) {
    while (static_cast<std::size_t>((now - start_) >> shift_) >= bins) widen_bins();
    return static_cast<std::size_t>((now - start_) >> shift_);
  }
  void widen_bins();

  const Timing* timing_;
  Counts counts_{};
  std::vector<Queue> queues_;  ///< By channel.
  Ticks start_ = 0;
  unsigned shift_ = 0;  ///< A bin is 2 to this power wide.
  Bins longest_{};
  std::vector<Flow> flows_;
};

}  // namespace weft
