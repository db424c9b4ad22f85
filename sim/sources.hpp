#pragma once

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
  Traffic traffic_;
  Seconds mean_gap_;
  boost::random::discrete_distribution<NodeId> cluster_;
  Random random_;
};

}  // namespace weft
