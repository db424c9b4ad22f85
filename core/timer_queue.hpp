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
    heap_.push_back({time, order, std::move(action)});
    std::ranges::push_heap(heap_, is_later);
  }

  Action pop() {
    std::ranges::pop_heap(heap_, is_later);
    Action action = std::move(heap_.back().action);
    heap_.pop_back();
    return action;
  }

 private:
  struct Timer {
    Time time;
    std::uint64_t order;
    Action action;
  };
  static constexpr auto is_later = [](const Timer& a, const Timer& b) {
    return a.time == b.time ? a.order > b.order : a.time > b.time;
  };

  std::vector<Timer> heap_;
};

}  // namespace weft
