#pragma once

#include "platforms/topologies/distance_table.hpp"
#include "platforms/topologies/named_topology.hpp"
#include "platforms/topologies/widest_ways.hpp"

namespace weft {

/// Shortest paths over any graph. The switches have heights, and the class rises in each valley of a path,
/// so within a class a packet only climbs and then descends.
class IrregularTopology : public NamedTopology {
 public:
  /// `lengths` are by channel, and `heights`, which all differ, by switch.
  IrregularTopology(std::shared_ptr<SwitchGraph> switches, std::vector<DistanceTable::Length> lengths,
                    const std::vector<SwitchId>& heights, bool takes_widest);

  void add_shortest(SwitchId at, NodeId to, Ways& ways) const final;
  void add_ways(Paths paths, Place place, NodeId to, Ways& ways) const final;
  [[nodiscard]] VcClass classes(Paths paths) const final;
  [[nodiscard]] std::uint32_t diameter() const final { return distances_.most_hops; }
  [[nodiscard]] bool tells_hosts_apart(Paths paths) const final { return paths == Paths::one; }
  [[nodiscard]] std::int16_t length_of(ChannelId channel) const final { return lengths_[channel]; }
  [[nodiscard]] bool takes_widest() const final { return takes_widest_; }
  [[nodiscard]] bool joins(SwitchId from, SwitchId to) const final {
    return distance(from, to) < DistanceTable::longest;
  }
  [[nodiscard]] bool is_regular() const final { return false; }

 protected:
  /// Adds the way of the one fixed path. Unless it is overridden, destinations are spread over the best ways.
  virtual void add_fixed(SwitchId at, NodeId to, Ways& ways) const;

  [[nodiscard]] int distance(SwitchId from, SwitchId to) const { return distances_.toward(to)[from]; }
  /// Whether the fixed path may start with this channel.
  [[nodiscard]] bool is_best(ChannelId channel, SwitchId goal) const {
    if (widest_) return widest_->leads_to(channel, goal);
    return distance(graph->far_end(channel), goal) + lengths_[channel] == distance(graph->near_end(channel), goal);
  }

 private:
  [[nodiscard]] VcClass count_fixed_classes() const;

  std::vector<DistanceTable::Length> lengths_;
  std::vector<bool> climbs_;
  DistanceTable distances_;
  bool takes_widest_;
  std::optional<WidestWays> widest_;  ///< Unless the fixed path may be any shortest one.
  mutable std::optional<VcClass> fixed_classes_;
};

/// By switch: its place in a breadth-first search from the first host's switch. `unreached` if there is no way to it.
[[nodiscard]] std::vector<SwitchId> search_order(const SwitchGraph& graph);
inline constexpr SwitchId unreached = ~SwitchId{0};

}  // namespace weft
