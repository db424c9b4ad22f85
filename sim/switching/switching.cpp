#include "sim/switching/switching.hpp"

#include <algorithm>

namespace weft {

std::optional<Delivery> Switching::next_delivery(Ticks time) {
  while (true) {
    for (const Delivery& delivery : deliveries) in_order_.push(delivery.arrival(), delivery);
    deliveries.clear();
    // An event may yet bring about a delivery that is earlier than all those known.
    const Ticks event = next_event();
    if (event == end_of_time || event > std::min(time, in_order_.first_time())) break;
    run_until(event);
  }
  if (in_order_.size() == 0 || in_order_.first_time() > time) return {};
  return in_order_.pop();
}

}  // namespace weft
