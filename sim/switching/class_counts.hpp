#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "platforms/fabric.hpp"

namespace weft {

/// A count for each class of virtual channel of each channel, from which UGAL takes its queues. Under any other routing
/// it counts nothing.
class ClassCounts {
 public:
  ClassCounts(const Routing& routing, std::size_t channels)
      : classes_(routing.choice() == Routing::Choice::by_detour ? routing.classes() : 0),
        counts_(channels * classes_) {}
  explicit ClassCounts(const Fabric& fabric) : ClassCounts(*fabric.routing, fabric.channels.size()) {}

  [[nodiscard]] bool is_in_use() const { return classes_ > 0; }

  void add(Way way, std::int64_t change) {
    if (is_in_use()) counts_[way.channel * classes_ + (way.vc_class == any_class ? 0 : way.vc_class)] += change;
  }

  /// Under `any_class`, of the whole channel.
  [[nodiscard]] std::int64_t operator[](Way way) const {
    const auto all = std::span(counts_).subspan(way.channel * classes_, classes_);
    return way.vc_class == any_class ? std::reduce(all.begin(), all.end()) : all[way.vc_class];
  }

 private:
  std::size_t classes_;
  std::vector<std::int64_t> counts_;
};

}  // namespace weft
