#pragma once

#include <map>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "sim/ticks.hpp"

namespace weft {

/// Items in order of time, and those of one instant in the order in which they came. Thousands of ranks act at the same
/// instant, so an instant is kept once, with all its items.
template <class Item>
class TimedQueue {
 public:
  void push(Ticks time, const Item& item) {
    instants_[time].items.push_back(item);
    ++size_;
  }

  /// `end_of_time` if there is none.
  [[nodiscard]] Ticks first_time() const { return instants_.empty() ? end_of_time : instants_.begin()->first; }
  [[nodiscard]] const Item& first() const { return instants_.begin()->second.items[instants_.begin()->second.taken]; }
  [[nodiscard]] std::size_t size() const { return size_; }

  Item pop() {
    const Item item = first();
    if (Instant& now = instants_.begin()->second; ++now.taken == now.items.size()) instants_.erase(instants_.begin());
    --size_;
    return item;
  }

 private:
  struct Instant {
    boost::container::small_vector<Item, 1> items;
    std::size_t taken = 0;
  };

  std::map<Ticks, Instant> instants_;
  std::size_t size_ = 0;
};

}  // namespace weft
