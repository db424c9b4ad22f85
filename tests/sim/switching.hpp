#pragma once

#include <algorithm>
#include <vector>

#include "core/random.hpp"
#include "sim/switching/switching.hpp"

namespace weft {

struct Sending {
  Ticks time;
  Route route;
};

/// By message, once nothing moves any more.
inline std::vector<Delivery> deliveries_of(Switching& switching, const std::vector<Sending>& sendings) {
  for (MessageId id = 0; id < sendings.size(); ++id) {
    switching.run_until(sendings[id].time);
    switching.send(id, sendings[id].time, sendings[id].route);
  }
  switching.run_until(end_of_time);
  std::ranges::sort(switching.deliveries, {}, &Delivery::id);
  return switching.deliveries;
}

/// A heavy load with many ties.
inline std::vector<Sending> random_sendings(const Fabric& fabric, const Timing& timing, NodeId senders,
                                            Random& random) {
  std::vector<Sending> sendings(500);
  Ticks now = 0;
  for (Sending& sending : sendings) {
    const NodeId from = random.below(senders);
    now += random.below(2) * timing.lanes[0].crossing;
    sending = {now, fabric.route(from, random.below_except(senders, from))};
  }
  return sendings;
}

/// Lanes given by hand, for routes of up to 16 hops.
inline Timing timing_of(std::vector<Lane> lanes, std::int32_t flits) {
  return {TickScale(1), std::move(lanes), flits, 16};
}

}  // namespace weft
