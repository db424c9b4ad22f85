#pragma once

#include <cstdint>

#include "platforms/fabric.hpp"
#include "platforms/link.hpp"

namespace weft {

/// The routes between all nodes, written out. Routes to one node share the steps in which they end alike.
class RouteTable : public FixedRouting {
 public:
  struct Step {
    ChannelId channel;
    std::uint32_t next;  ///< Step 0 ends every route.
  };

  void extend(Route& route, NodeId from, NodeId to) const override {
    for (std::uint32_t step = first_steps[to * nodes + from]; step != 0; step = steps[step].next)
      route.push_back(steps[step].channel);
  }
  [[nodiscard]] std::size_t most_hops() const override { return longest; }

  std::size_t nodes = 0;
  std::size_t longest = 0;
  std::vector<std::uint32_t> first_steps;  ///< By destination, then by source.
  std::vector<Step> steps{{}};
};

/// The switches that a table's routes imply: channels that follow each other meet at one. The hosts come first. Where
/// routes cross a shared link both ways, its two ends cannot be told apart, and are one switch.
[[nodiscard]] std::shared_ptr<const Wiring> wiring_of(const RouteTable& table, std::size_t channels);

/// The links that these hosts of a platform use, each a class of its own, with a `RouteTable`.
[[nodiscard]] Fabric fabric_between(const PlatformContents& platform, const std::vector<std::size_t>& hosts);

}  // namespace weft
