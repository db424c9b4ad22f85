#pragma once

#include <bit>
#include <queue>
#include <vector>

#include "sim/router/work_list.hpp"
#include "sim/ticks.hpp"

namespace weft {

/// What is due in later cycles: a ring of lists for the near future, and a heap for the rest. Items of one cycle come
/// in any order.
template <class Item>
class CycleQueue {
 public:
  /// `reach` is how far ahead most items are due.
  explicit CycleQueue(Ticks reach)
      : ring_(std::bit_ceil(static_cast<std::size_t>(std::min(reach, longest_ring)) + 1)), mask_(ring_.size() - 1) {}

  void push(Ticks cycle, Item item) {
    if (static_cast<std::size_t>(cycle - now_) <= mask_)
      ring_[static_cast<std::size_t>(cycle) & mask_].push(item);
    else
      push_later(cycle, item);
  }

  /// No item may be due before this cycle, and `take` may push none.
  template <class Take>
  void take_all(Ticks cycle, const Take& take) {
    now_ = cycle;
    WorkList<Item>& due = ring_[static_cast<std::size_t>(cycle) & mask_];
    for (; !later_.empty() && later_.top().cycle == cycle; later_.pop()) due.push(later_.top().item);
    for (const Item item : due) take(item);
    due.clear();
  }

  /// The first cycle in which an item is due, or `limit` if that is earlier.
  [[nodiscard]] Ticks next(Ticks limit) const {
    if (!later_.empty()) limit = std::min(limit, later_.top().cycle);
    for (Ticks cycle = now_ + 1; cycle < limit && static_cast<std::size_t>(cycle - now_) <= mask_; ++cycle)
      if (!ring_[static_cast<std::size_t>(cycle) & mask_].empty()) return cycle;
    return limit;
  }

 private:
  static constexpr Ticks longest_ring = 1023;
  struct Later {
    Ticks cycle;
    Item item;
    bool operator<(const Later& other) const { return cycle > other.cycle; }
  };

  [[gnu::noinline]] void push_later(Ticks cycle, Item item) { later_.push({cycle, item}); }

  std::vector<WorkList<Item>> ring_;
  std::size_t mask_;
  std::priority_queue<Later> later_;
  Ticks now_ = 0;
};

}  // namespace weft
