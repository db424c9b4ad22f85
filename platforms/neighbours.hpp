#pragma once

#include <limits>
#include <set>
#include <vector>

#include "platforms/wiring.hpp"

namespace weft {

/// A graph without directions or loops.
class Neighbours {
 public:
  static constexpr std::size_t unreached = std::numeric_limits<std::size_t>::max();

  explicit Neighbours(std::size_t vertices) : sets_(vertices) {}

  void join(SwitchId a, SwitchId b) {
    if (a == b) return;
    sets_[a].insert(b);
    sets_[b].insert(a);
  }

  [[nodiscard]] SwitchId size() const { return static_cast<SwitchId>(sets_.size()); }
  [[nodiscard]] const std::set<SwitchId>& of(SwitchId vertex) const { return sets_[vertex]; }

  /// By vertex, the hops from the nearest of these.
  [[nodiscard]] std::vector<std::size_t> distances_from(std::vector<SwitchId> queue) const {
    std::vector<std::size_t> distances(size(), unreached);
    for (const SwitchId start : queue) distances[start] = 0;
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const SwitchId next : of(queue[i])) {
        if (distances[next] != unreached) continue;
        distances[next] = distances[queue[i]] + 1;
        queue.push_back(next);
      }
    }
    return distances;
  }

 private:
  std::vector<std::set<SwitchId>> sets_;
};

}  // namespace weft
