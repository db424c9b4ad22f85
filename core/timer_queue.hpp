#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace weft {

/// Actions by their time, and then by their order.
template <class Time, class Action = std::function<void()>>
class TimerQueue {
 public:
  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] Time first_time() const { return heap_.front().time; }

  void add(Time time, std::uint64_t order, Action action) {
    if (free_.empty()) {
      free_.push_back(actions_.size());
      actions_.push_back(std::move(action));
    } else {
      actions_[free_.back()] = std::move(action);
    }
    heap_.push_back({time, order, free_.back()});
    free_.pop_back();
    std::ranges::push_heap(heap_, is_later);
  }

  Action pop() {
    std::ranges::pop_heap(heap_, is_later);
    free_.push_back(heap_.back().place);
    heap_.pop_back();
    return std::move(actions_[free_.back()]);
  }

 private:
  struct Timer {
    Time time;
    std::uint64_t order;
    std::size_t place;  ///< Of its action, which is costly to move about in the heap.
  };
  static constexpr auto is_later = [](const Timer& a, const Timer& b) {
    return a.time == b.time ? a.order > b.order : a.time > b.time;
  };

  std::vector<Timer> heap_;
  std::vector<Action> actions_;
  std::vector<std::size_t> free_;
};

}  // namespace weft
