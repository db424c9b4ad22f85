#pragma once

#include <numeric>
#include <vector>

#include "platforms/fabric.hpp"

namespace weft {

/// Who sends to whom, in multiples of the scenario's `rate`. Senders are numbered cluster by cluster.
struct Traffic {
  std::vector<double> speeds;  ///< By cluster: what each of its senders sends.
  NodeId cluster_size;
  Ratio inside_share;  ///< Goes to the other senders of the own cluster alike, and the rest to all outside alike.

  /// Every sender addresses all the others alike.
  [[nodiscard]] static Traffic uniform(std::vector<double> speeds, std::size_t cluster_size) {
    const auto others = static_cast<double>(speeds.size() * cluster_size - 1);
    return {std::move(speeds), static_cast<NodeId>(cluster_size), static_cast<double>(cluster_size - 1) / others};
  }

  [[nodiscard]] NodeId senders() const { return static_cast<NodeId>(speeds.size()) * cluster_size; }
  [[nodiscard]] double total() const { return std::reduce(speeds.begin(), speeds.end()) * cluster_size; }
};

}  // namespace weft
