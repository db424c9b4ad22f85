#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/switching/switching.hpp"

namespace weft {

/// A message's place in a pool.
using Slot = std::uint32_t;
inline constexpr Slot no_slot = ~Slot{0};

/// Orders messages that claim a channel at one instant, by a fixed shuffle of their numbers. Ties are common where
/// link times are equal, and favouring old or young messages would move the latency near saturation by 3%.
[[nodiscard]] constexpr std::uint64_t tie_rank(MessageId id) {
  constexpr std::uint64_t forty_bits = (std::uint64_t{1} << 40U) - 1;
  const std::uint64_t spread = id * 0x9E3779B97FU & forty_bits;
  return (spread ^ spread >> 20U) * 0xBF58476D1DU & forty_bits;
}

/// A time, a tie rank and a slot as one integer, so that comparing two events takes no branch.
using EventKey = __uint128_t;
inline constexpr EventKey no_event = ~EventKey{0} >> 1U;

/// A binary heap. Its first key is `no_event` if it is empty.
class EventHeap {
 public:
  [[nodiscard]] EventKey first() const { return keys_[1]; }
  [[nodiscard]] std::size_t size() const { return size_; }

  void push(EventKey key) {
    if (++size_ + 1 == keys_.size()) keys_.resize(2 * keys_.size(), no_event);
    rise(size_, key);
  }

  void pop() {
    const EventKey last = keys_[size_];
    keys_[size_--] = no_event;
    if (size_ == 0) return;
    // The hole sinks to a leaf, and the last entry rises from there: it seldom has far to go.
    std::size_t hole = 1;
    for (std::size_t child = 2; child <= size_; hole = child, child *= 2) {
      child += static_cast<std::size_t>(keys_[child + 1] < keys_[child]);
      keys_[hole] = keys_[child];
    }
    rise(hole, last);
  }

 private:
  void rise(std::size_t hole, EventKey key) {
    for (; key < keys_[hole / 2]; hole /= 2) keys_[hole] = keys_[hole / 2];
    keys_[hole] = key;
  }

  std::vector<EventKey> keys_{0, no_event, no_event, no_event};  ///< From index 1. The zero before it stops every rise.
  std::size_t size_ = 0;
};

/// The next event of each message, earliest first and then by `tie_rank`.
///
/// Many events wait unsorted in a ring of buckets, each of which is sorted when its turn comes. A heap takes those that
/// are due before the next bucket or after the last, and all while there are few. So the buckets' width changes only
/// the speed, and it follows the rate of events.
class Calendar {
 public:
  Calendar() = default;
  Calendar(const Calendar&) = delete;
  Calendar& operator=(const Calendar&) = delete;
  ~Calendar() = default;

  /// How far `upcoming` can see.
  static constexpr std::size_t foresight = 8;

  /// An event but for its time.
  using Ticket = std::uint64_t;
  static constexpr std::uint64_t ranks = std::uint64_t{1} << 40U;
  [[nodiscard]] static Ticket ranked_ticket(std::uint64_t rank, Slot slot) { return rank << slot_bits | slot; }
  [[nodiscard]] static Ticket ticket_of(MessageId id, Slot slot) { return ranked_ticket(tie_rank(id), slot); }

  void push(Ticks time, MessageId id, Slot slot) { push(time, ticket_of(id, slot)); }
  [[gnu::always_inline]] void push(Ticks time, Ticket ticket) {
    const EventKey key = static_cast<EventKey>(time) << 64U | ticket;
    const Ticks bucket = time >> shift_;
    if (static_cast<std::size_t>(bucket - next_bucket_) >= reach_) return heap_.push(key);
    buckets_[static_cast<std::size_t>(bucket) % ring_size].push_back(key);
  }

  /// Calls `happen` with the slot and the time of each event up to and at `time`. It may push more.
  template <class Happen>
  void run_until(Ticks time, const Happen& happen) {
    while (true) {
      EventKey key = *next_;
      const bool is_in_heap = heap_.first() < key;
      if (is_in_heap) key = heap_.first();
      if (time_of(key) > time) return;
      if (is_in_heap)
        heap_.pop();
      else if (*++next_ == no_event)
        sort_next_bucket();
      if (--until_tuning_ == 0) tune(time_of(key));
      happen(slot_of(key), time_of(key));
    }
  }

  [[nodiscard]] Ticks next_event() const { return std::min(end_of_time, time_of(std::min(*next_, heap_.first()))); }
  /// The slot of an event that is due about so many events from now, for fetching ahead. With none it is `no_upcoming`.
  [[nodiscard]] Slot upcoming(std::size_t ahead) const { return slot_of(next_[ahead]); }
  static constexpr Slot no_upcoming = (1U << 24U) - 1;

 private:
  static constexpr unsigned slot_bits = 24;
  static constexpr std::size_t ring_size = 1024;
  static constexpr std::size_t least_between_tunings = 2048;

  static Ticks time_of(EventKey key) { return static_cast<Ticks>(key >> 64U); }
  static Slot slot_of(EventKey key) { return static_cast<Slot>(key) & no_upcoming; }

  /// With none left, it closes the ring until the next tuning, as an event in a bucket would be out of sight.
  void sort_next_bucket();
  void tune(Ticks now);

  EventHeap heap_;
  std::vector<EventKey> sorted_ = std::vector(foresight + 1, no_event);  ///< With `no_event` for that far past its end.
  const EventKey* next_ = sorted_.data();
  std::vector<std::vector<EventKey>> buckets_;
  Ticks next_bucket_ = 0;
  std::size_t reach_ = 0;              ///< The buckets in use: all or none.
  unsigned shift_ = 0;                 ///< A bucket is 2 to this power wide.
  std::vector<std::uint32_t> counts_;  ///< For sorting.

  std::size_t until_tuning_ = least_between_tunings;
  std::size_t between_tunings_ = least_between_tunings;
  Ticks tuned_at_ = 0;
};

}  // namespace weft
