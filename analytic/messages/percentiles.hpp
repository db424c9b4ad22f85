#pragma once

#include "analytic/messages/flow_graph.hpp"

namespace weft {

/// The distribution of the latency: on each kind of route, a lone message's and the waits at its turns.
class LatencyDistribution {
 public:
  /// `burst_waits` are by turn, and add to the solution's.
  LatencyDistribution(const FlowGraph& graph, const FlowGraph::Solution& solution,
                      const std::vector<Moments>& burst_waits);

  [[nodiscard]] Seconds percentile(Ratio share) const;

 private:
  /// Routes whose waits are alike. A wait is 0, or else has a gamma distribution.
  struct Part {
    Ratio share = 0;
    Seconds lone = 0;
    Ratio waits = 0;
    Moments wait{};
  };

  [[nodiscard]] Ratio share_above(Seconds latency) const;

  std::vector<Part> parts_;
};

}  // namespace weft
