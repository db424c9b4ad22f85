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

/// The next event of each message, earliest first and then by `tie_rank`.
/// A binary heap whose entries are single integers, so that choosing a child takes no branch.
class Calendar {
 public:
  struct Event {
    Ticks time;
    Slot slot;
  };

  void push(Ticks time, MessageId id, Slot slot) {
    const Key key = static_cast<Key>(time) << 64U | tie_rank(id) << slot_bits | slot;
    if (++size_ + 1 == keys_.size()) keys_.resize(2 * keys_.size(), vacant);
    rise(size_, key);
  }

  /// Calls `happen` with the slot and the time of each event up to and at `time`. It may push more.
  template <class Happen>
  void run_until(Ticks time, const Happen& happen) {
    while (has_event_by(time)) {
      const auto [when, slot] = pop();
      happen(slot, when);
    }
  }

  [[nodiscard]] Ticks next_event() const { return std::min(end_of_time, static_cast<Ticks>(keys_[1] >> 64U)); }
  [[nodiscard]] bool has_event_by(Ticks time) const { return static_cast<Ticks>(keys_[1] >> 64U) <= time; }

  Event pop() {
    const Key first = keys_[1];
    const Key last = keys_[size_];
    keys_[size_--] = vacant;
    if (size_ > 0) {
      // The hole sinks to a leaf, and the last entry rises from there: it seldom has far to go.
      std::size_t hole = 1;
      for (std::size_t child = 2; child <= size_; hole = child, child *= 2) {
        child += static_cast<std::size_t>(keys_[child + 1] < keys_[child]);
        keys_[hole] = keys_[child];
      }
      rise(hole, last);
    }
    return {static_cast<Ticks>(first >> 64U), static_cast<Slot>(first) & ((1U << slot_bits) - 1)};
  }

 private:
  using Key = __uint128_t;
  static constexpr unsigned slot_bits = 24;
  static constexpr Key vacant = ~Key{0} >> 1U;

  void rise(std::size_t hole, Key key) {
    for (; key < keys_[hole / 2]; hole /= 2) keys_[hole] = keys_[hole / 2];
    keys_[hole] = key;
  }

  std::vector<Key> keys_{0, vacant, vacant, vacant};  ///< From index 1. The zero before it stops every rise.
  std::size_t size_ = 0;
};

}  // namespace weft
