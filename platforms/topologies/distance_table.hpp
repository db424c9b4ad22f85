#pragma once

#include "platforms/topologies/switch_graph.hpp"

namespace weft {

/// The length of the shortest path between every two switches of a graph.
class DistanceTable {
 public:
  using Length = std::int16_t;
  /// Every path and channel must be shorter. It stands where there is no path.
  static constexpr Length longest = 16'383;

  /// Both vectors are by channel. A valley is a channel that climbs after one that does not.
  DistanceTable(const SwitchGraph& graph, const std::vector<Length>& lengths, const std::vector<bool>& climbs);

  /// By the switch from which the path starts.
  [[nodiscard]] std::span<const Length> toward(SwitchId goal) const { return {&table_[goal * switches_], switches_}; }

  // On any shortest path between two hosts.
  std::uint32_t most_hops = 0;
  std::uint32_t most_valleys = 0;

 private:
  std::size_t switches_;
  std::vector<Length> table_;
};

}  // namespace weft
