#pragma once

#include "core/systems/multicore_clusters.hpp"
#include "platforms/fabric.hpp"
#include "platforms/routings/d_mod_k.hpp"

namespace weft::multicore_clusters {

[[nodiscard]] Platform platform(const Parameters& parameters);
[[nodiscard]] Fabric fabric(const Parameters& parameters, const Platform& platform);

/// Routes between cores. The channels inside the nodes come after the trees', and those that take no time are left out.
class CoreRouting : public FixedRouting {
 public:
  CoreRouting(const Parameters& parameters, const Fabric& fabric);

  void extend(Route& route, NodeId from, NodeId to) const override;
  [[nodiscard]] std::size_t most_hops() const override { return trees_.most_hops() + 4; }

  /// Adds the channels from a chip up to the trees: its own and its node's.
  void leave_chip(Route& route, NodeId chip) const;

 private:
  void cross(Route& route, NodeId bus) const {
    if (takes_time_[bus] != 0) route.push_back(first_bus_ + bus);
  }

  DModK trees_;
  NodeId cores_;
  NodeId chips_;
  NodeId nodes_;
  ChannelId first_bus_;
  std::vector<char> takes_time_;  ///< By bus: the nodes', then the chips'.
};

}  // namespace weft::multicore_clusters
