#include "sim/sources.hpp"

namespace weft {

Sources::Sources(Traffic traffic, PerSecond rate, std::uint64_t seed)
    : traffic_(std::move(traffic)),
      mean_gap_(1 / (rate * traffic_.total())),
      cluster_(traffic_.speeds),
      random_(seed) {}

Birth Sources::next() {
  const NodeId size = traffic_.cluster_size;
  const NodeId first = random_.draw(cluster_) * size;
  const NodeId within = random_.below(size);
  const NodeId to = random_.chance(traffic_.inside_share) ? first + random_.below_except(size, within)
                                                          : random_.below_except(traffic_.senders(), first, size);
  return {random_.exponential(mean_gap_), first + within, to};
}

}  // namespace weft
