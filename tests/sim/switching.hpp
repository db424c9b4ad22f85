#pragma once

#include <algorithm>
#include <vector>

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

/// Lanes given by hand, for routes of up to 16 hops.
inline Timing timing_of(std::vector<Lane> lanes, std::int32_t flits) {
  return {TickScale(1), std::move(lanes), flits, 16};
}

}  // namespace weft
