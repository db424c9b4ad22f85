#pragma once

#include <vector>

#include "sim/switching/calendar.hpp"

namespace weft {

/// Items that are known by their slots. The slot freed last is used first, which keeps the pool in the cache. An item
/// is not cleared between uses, and `add` may move them all.
template <class Item>
class SlotPool {
 public:
  Slot add() {
    if (free_.empty()) {
      items_.emplace_back();
      return static_cast<Slot>(items_.size() - 1);
    }
    const Slot slot = free_.back();
    free_.pop_back();
    return slot;
  }
  void remove(Slot slot) { free_.push_back(slot); }

  [[nodiscard]] Item& operator[](Slot slot) { return items_[slot]; }
  [[nodiscard]] const Item& operator[](Slot slot) const { return items_[slot]; }
  [[nodiscard]] std::size_t size() const { return items_.size() - free_.size(); }

 private:
  std::vector<Item> items_;
  std::vector<Slot> free_;
};

}  // namespace weft
