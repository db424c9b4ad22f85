#pragma once

#include "platforms/routings/named_routing.hpp"

namespace weft {

/// Lets all the flow toward one host run through the fabric at once, split evenly wherever the routing offers several
/// ways. It takes one step for each turn that the flow uses, however many senders share that turn.
class FlowTracer {
 public:
  /// A class of virtual channel on a channel, as one number.
  using Lane = std::uint32_t;
  static constexpr Lane no_lane = ~Lane{0};
  /// Flow that is on a lane.
  struct Stock {
    Lane lane;
    double flow;
  };
  using TurnVisitor = std::function<void(Lane from, Lane to, double flow)>;

  explicit FlowTracer(const NamedRouting& routing)
      : routing_(&routing),
        classes_(routing.classes() + 1U),
        places_(std::size_t{routing.graph().channels()} * classes_, unseen) {}

  [[nodiscard]] std::size_t lanes() const { return places_.size(); }
  [[nodiscard]] Lane lane_of(Way way) const {
    return way.channel * classes_ + std::min<std::uint32_t>(way.vc_class, classes_ - 1);
  }
  [[nodiscard]] Way way_of(Lane lane) const {
    if (lane == no_lane) return {};
    return {lane / classes_, lane % classes_ + 1 == classes_ ? any_class : static_cast<VcClass>(lane % classes_)};
  }

  /// A detour that ends wherever the flow is.
  static constexpr NodeId detour_ends_here = no_detour - 1;
  /// As a destination: the flow stops where its detour ends.
  static constexpr NodeId nowhere = ~NodeId{0};

  /// Returns the flow where it stops: on the destination's own channel, or at the end of the detour.
  std::vector<Stock> trace(const std::vector<Stock>& starts, NodeId to, NodeId detour, const TurnVisitor& visit);

 private:
  static constexpr std::uint32_t unseen = ~std::uint32_t{0};
  struct Reached {
    Lane lane;
    std::uint32_t first_next = 0;
    std::uint32_t ways = 0;
    std::uint32_t inputs_left = 0;
    double flow = 0;
  };

  std::uint32_t place_of(Lane lane);
  void find_ways(Lane lane, NodeId to, NodeId detour);

  const NamedRouting* routing_;
  std::uint32_t classes_;              ///< With one more for `any_class`.
  std::vector<std::uint32_t> places_;  ///< By lane, into `reached_`.
  std::vector<Reached> reached_;
  std::vector<std::uint32_t> nexts_;
  Ways ways_;
};

}  // namespace weft
