#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "platforms/fabric.hpp"
#include "platforms/topologies/cluster_trees.hpp"
#include "workloads/traffic.hpp"

namespace weft {

/// A rate of messages in multiples of the scenario's `rate`, split by whether they stay in their cluster.
struct Flow {
  double internal = 0;
  double external = 0;

  [[nodiscard]] double total() const { return internal + external; }
  Flow& operator+=(const Flow& other) {
    internal += other.internal;
    external += other.external;
    return *this;
  }
  [[nodiscard]] Flow operator*(double factor) const { return {internal * factor, external * factor}; }
};

/// Stands for a channel where a message is born or delivered.
inline constexpr ChannelId outside = no_channel;

/// The messages that go from one channel, or class of virtual channel, into the next.
struct Turn {
  ChannelId from;
  ChannelId to;
  Flow flow;             ///< Of each turn that it stands for.
  double count = 1;      ///< Of those turns.
  double link_flow = 0;  ///< Of all classes between the two channels.
};

/// How many messages go from each channel to each next one.
class Turns {
 public:
  void add(ChannelId from, ChannelId to, Flow flow) {
    if (flow.total() > 0) flows_[std::uint64_t{from} << 32U | to] += flow;
  }
  void add_route(const Route& route, Flow flow);

  /// By `from`, then by `to`.
  [[nodiscard]] std::vector<Turn> sorted() const;
  /// By channel, of a fabric with this many: whether any message crosses it.
  [[nodiscard]] std::vector<bool> used(std::size_t channels) const;

 private:
  std::unordered_map<std::uint64_t, Flow> flows_;
};

using RouteVisitor = std::function<void(Route&, Flow)>;

/// Visits each pair of senders that the traffic joins. What is spread evenly takes the square of the senders.
void for_each_flow(const Traffic& traffic, const std::function<void(NodeId from, NodeId to, Flow)>& visit);

/// The same with each pair's route.
void follow_routes(const Fabric& fabric, const Traffic& traffic, const RouteVisitor& visit);

/// Adds the turns of the single streams alone.
void add_stream_turns(Turns& turns, const Fabric& fabric, const Traffic& traffic);

/// Follows every route, and so fits any fabric.
[[nodiscard]] Turns turns_by_routes(const Fabric& fabric, const Traffic& traffic);

/// Adds the same for what is spread evenly over a multi-cluster's trees, by counting, in time linear in their size.
/// `traffic` is between nodes, and `ports` gives the channels among which a node's traffic is shared next to the trees.
void add_tree_turns(
    Turns& turns, const ClusterTrees& trees, const Traffic& traffic,
    const std::function<std::vector<ChannelId>(NodeId)>& ports = [](NodeId) { return std::vector{outside}; });

}  // namespace weft
