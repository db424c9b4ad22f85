#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "sim/ticks.hpp"

namespace weft {

struct Credit {
  Ticks time = end_of_time;
  std::uint32_t bytes = 0;
  std::uint32_t buffer = 0;
};

/// The credits on their way back over one channel. The latest two take turns in fixed places, and are usually back by
/// the time that their place is needed. Those that are not go on to a heap.
class Credits {
 public:
  /// `take` is given an earlier credit that is back by `now`, or one of no bytes.
  template <class Take>
  void add(Credit credit, Ticks now, const Take& take) {
    const Credit old = std::exchange(latest_[turn_++ % latest_.size()], credit);
    if (old.time <= now || old.bytes == 0) return take(old);
    keep(old, now, take);
  }

  /// Gives `take` all that are back by then.
  template <class Take>
  void collect(Ticks time, const Take& take) {
    for (Credit& credit : latest_) {
      const bool is_back = credit.time <= time;
      take(Credit{0, is_back ? credit.bytes : 0, credit.buffer});
      credit = {is_back ? end_of_time : credit.time, is_back ? 0 : credit.bytes, credit.buffer};
    }
    for (; !older_.empty() && older_.front().time <= time; older_.pop_back()) {
      take(older_.front());
      std::ranges::pop_heap(older_, std::greater{}, &Credit::time);
    }
  }

  /// `end_of_time` if there is none.
  [[nodiscard]] Ticks next_time() const {
    return std::min(std::ranges::min(latest_, {}, &Credit::time).time,
                    older_.empty() ? end_of_time : older_.front().time);
  }

 private:
  template <class Take>
  [[gnu::noinline]] void keep(Credit credit, Ticks now, const Take& take) {
    // A buffer that never runs short would keep its credits for good.
    if (older_.size() == older_.capacity()) collect(now, take);
    older_.push_back(credit);
    std::ranges::push_heap(older_, std::greater{}, &Credit::time);
  }

  std::uint32_t turn_ = 0;
  std::array<Credit, 2> latest_{};
  std::vector<Credit> older_;
};

}  // namespace weft
