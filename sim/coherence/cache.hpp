#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace weft::shared_memory {

using Line = std::uint64_t;
/// Stands for a line's data. Every write adds one.
using Version = std::uint64_t;

enum class State : std::uint8_t { invalid, shared, exclusive, owned, modified };

struct Copy {
  Line line = 0;
  State state = State::invalid;
  Version version = 0;
};

/// A set-associative cache, which replaces the least recently used line.
class Cache {
 public:
  Cache(std::size_t sets, std::size_t ways) : sets_(sets), ways_(ways), slots_(sets * ways) {}

  [[nodiscard]] Copy* find(Line line) { return slot_of(line); }
  void touch(Line line) { slot_of(line)->last_use = ++uses_; }

  /// Returns the copy that had to make room.
  std::optional<Copy> insert(const Copy& copy) {
    Slot& slot = *std::ranges::min_element(set_of(copy.line), {}, &Slot::last_use);
    std::optional<Copy> victim;
    if (slot.state != State::invalid) victim = remove(slot.line);
    slot = {copy, ++uses_, valid_.size()};
    valid_.push_back(static_cast<std::size_t>(&slot - slots_.data()));
    return victim;
  }

  std::optional<Copy> remove(Line line) {
    Slot* slot = slot_of(line);
    if (slot == nullptr) return {};
    const Copy removed{line, slot->state, slot->version};
    slots_[valid_.back()].rank = slot->rank;
    valid_[slot->rank] = valid_.back();
    valid_.pop_back();
    *slot = {};
    return removed;
  }

  // The lines held, in no order.
  [[nodiscard]] std::size_t size() const { return valid_.size(); }
  [[nodiscard]] Line line_at(std::size_t rank) const { return slots_[valid_[rank]].line; }

 private:
  struct Slot : Copy {
    std::uint64_t last_use = 0;
    std::size_t rank = 0;  ///< Its place in `valid_`.
  };

  std::span<Slot> set_of(Line line) { return {&slots_[line % sets_ * ways_], ways_}; }

  Slot* slot_of(Line line) {
    for (Slot& slot : set_of(line))
      if (slot.line == line && slot.state != State::invalid) return &slot;
    return nullptr;
  }

  std::size_t sets_;
  std::size_t ways_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> valid_;
  std::uint64_t uses_ = 0;
};

}  // namespace weft::shared_memory
