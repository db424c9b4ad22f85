#include "sim/switching/switching.hpp"

#include <algorithm>

namespace weft {

std::optional<Delivery> Switching::next_delivery(Ticks time) {
  const auto is_later = [](const Delivery& a, const Delivery& b) {
    return std::pair(a.arrival(), a.message.id) > std::pair(b.arrival(), b.message.id);
  };
  while (true) {
    for (const Delivery& delivery : deliveries) {
      in_order_.push_back(delivery);
      std::ranges::push_heap(in_order_, is_later);
    }
    deliveries.clear();
    // An event may yet bring about a delivery that is earlier than all those known.
    const Ticks first_known = in_order_.empty() ? end_of_time : in_order_.front().arrival();
    const Ticks event = next_event();
    if (event == end_of_time || event > std::min(time, first_known)) break;
    run_until(event);
  }
  if (in_order_.empty() || in_order_.front().arrival() > time) return {};
  std::ranges::pop_heap(in_order_, is_later);
  const Delivery first = in_order_.back();
  in_order_.pop_back();
  return first;
}

}  // namespace weft
