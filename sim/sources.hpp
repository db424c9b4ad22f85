#pragma once

#include <queue>

#include <boost/random/discrete_distribution.hpp>

#include "core/random.hpp"
#include "platforms/traffic.hpp"

namespace weft {

struct Birth {
  Seconds gap;  ///< Since the last birth anywhere.
  NodeId from;
  NodeId to;
};

/// All senders as one stream of births.
class Sources {
 public:
  Sources(Traffic traffic, PerSecond rate, std::uint64_t seed);

  Birth next();

 private:
  using Due = std::pair<Seconds, NodeId>;

  Birth next_in_bursts();
  NodeId destination_of(NodeId from);
  /// From one message of a bursty sender to its next.
  Seconds pause_of(NodeId sender, bool is_on);

  Traffic traffic_;  ///< With its streams by sender, and each sender's weights summed up.
  PerSecond rate_;
  Seconds mean_gap_;
  std::vector<std::size_t> first_streams_;               ///< By sender.
  std::vector<double> weights_;                          ///< By sender: all that it sends.
  boost::random::discrete_distribution<NodeId> origin_;  ///< Of senders if there are streams, and else of clusters.
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;  ///< Each bursty sender's next message.
  Seconds now_ = 0;
  Random random_;
};

}  // namespace weft
