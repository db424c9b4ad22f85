#pragma once

#include <optional>

#include "core/demand.hpp"
#include "platforms/routing.hpp"

namespace weft {

/// The mean flows that a demand puts on a fabric.
struct Flows {
  /// From one way into the next. A way with no channel stands for a birth or a delivery.
  struct Step {
    Way from;
    Way to;
    double flow = 0;   ///< Over all the steps that it stands for.
    double count = 1;  ///< Of those steps.
  };

  std::vector<Step> steps{};
  /// By channel: the one that stands for it and for all that are like it, or none if it is out of use. Empty if each
  /// stands for itself.
  std::vector<ChannelId> stand_ins{};
  bool is_rough = false;  ///< Channels that differ were taken as alike.

  /// The flow over each of this many channels.
  [[nodiscard]] std::vector<double> by_channel(std::size_t channels) const;
};

/// How many steps, each from one channel into the next, a count of flows may take.
struct Effort {
  double without_symmetry;  ///< Past this, it leans on the fabric's symmetry if there is one.
  double most;
  bool may_be_rough;
};

/// Without following each pair's route. A routing that looks at the load counts what it does in an empty fabric.
/// Nothing if it takes too many steps, or if the routing is not over a named topology.
[[nodiscard]] std::optional<Flows> count_flows(const Routing& routing, const Demand& demand, Effort effort);

}  // namespace weft
