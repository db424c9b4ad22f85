#pragma once

#include <vector>

#include "platforms/topologies/distance_table.hpp"

namespace weft {

/// Among the shortest paths of a graph whose links differ: the widest, and of those the quickest.
class WidestWays {
 public:
  /// `lengths` are by channel. All three must outlive this.
  WidestWays(const SwitchGraph& graph, const DistanceTable& distances,
             const std::vector<DistanceTable::Length>& lengths);

  /// Whether all links are so alike that every shortest path is as good as any other.
  [[nodiscard]] static bool are_all_alike(const SwitchGraph& graph, std::uint32_t most_hops);

  /// Whether one of those paths to the goal starts with this channel.
  [[nodiscard]] bool leads_to(ChannelId channel, SwitchId goal) const {
    if (by_goal_[goal].empty()) by_goal_[goal] = channels_toward(goal);
    return by_goal_[goal][channel];
  }

 private:
  [[nodiscard]] std::vector<bool> channels_toward(SwitchId goal) const;

  const SwitchGraph* graph_;
  const DistanceTable* distances_;
  const std::vector<DistanceTable::Length>* lengths_;
  mutable std::vector<std::vector<bool>> by_goal_;  ///< Each is by channel, and is found when it is first needed.
};

}  // namespace weft
