#pragma once

#include <vector>

namespace weft {

/// A list that keeps its memory, and to which an item can be added on a condition without a branch. Whether a flit can
/// move is too random for the processor to predict.
template <class Item>
class WorkList {
 public:
  WorkList() = default;
  WorkList(const WorkList&) = delete;
  WorkList& operator=(const WorkList&) = delete;
  ~WorkList() = default;

  void push_if(bool condition, Item item) {
    if (end_ == limit_) grow();
    *end_ = item;
    end_ += condition ? 1 : 0;
  }
  void push(Item item) { push_if(true, item); }

  /// `keeps` sees each item once, in order.
  template <class Test>
  void keep_if(const Test& keeps) {
    Item* kept = begin();
    for (const Item item : *this) {
      *kept = item;
      kept += keeps(item) ? 1 : 0;
    }
    end_ = kept;
  }

  void clear() { end_ = begin(); }
  [[nodiscard]] bool empty() const { return end_ == items_.data(); }
  [[nodiscard]] Item* begin() { return items_.data(); }
  [[nodiscard]] Item* end() { return end_; }

 private:
  [[gnu::noinline]] void grow() {
    const std::size_t size = items_.size();
    items_.resize(2 * size + 16);
    end_ = items_.data() + size;
    limit_ = items_.data() + items_.size();
  }

  std::vector<Item> items_;
  Item* end_ = nullptr;
  Item* limit_ = nullptr;
};

}  // namespace weft
