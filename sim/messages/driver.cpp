#include "sim/messages/driver.hpp"

#include <algorithm>
#include <utility>

namespace weft {

MessageDriver::MessageDriver(Workload& workload, Switching& switching, const Timing& timing, MessageObserver& observer)
    : workload_(&workload),
      switching_(&switching),
      timing_(&timing),
      observer_(&observer),
      clock_(timing.scale),
      largest_(timing.usual_size()) {}

std::optional<Seconds> MessageDriver::advance() {
  if (has_ended_) return {};
  const bool waits = workload_->waits_for_deliveries();
  for (std::size_t i = 0; i < arrivals_per_step && !has_ended_; ++i)
    has_ended_ = observer_->done() || !(waits ? step_in_order() : step_ahead());
  return elapsed_;
}

bool MessageDriver::step_ahead() {
  const Seconds gap = workload_->time_to_next();
  const bool has_more = gap < infinity;
  if (has_more) {
    const double trips = static_cast<double>(observer_->under_way() + 1) * (largest_ / timing_->usual_size());
    elapsed_ += since_birth_ = gap;
    send_next(clock_.advance(gap, trips * timing_->slowest_trip));
  } else {
    switching_->run_until(end_of_time);
  }
  for (const Delivery& delivery : switching_->deliveries) observer_->delivered(delivery);
  switching_->deliveries.clear();
  return has_more;
}

bool MessageDriver::step_in_order() {
  const Seconds gap = workload_->time_to_next();
  const Ticks due = gap < infinity ? now_ + timing_->scale.ticks(gap) : end_of_time;
  if (gap < infinity && due >= end_of_time) refuse("the workload outlasts the simulation's clock");
  const auto delivery = switching_->next_delivery(due);
  if (!delivery && gap == infinity) return false;

  now_ = delivery ? delivery->arrival() : due;
  const Seconds time = timing_->scale.seconds(now_);
  since_birth_ += time - std::exchange(elapsed_, time);
  workload_->advance_to(time);
  if (!delivery) {
    send_next(now_);
  } else if (delivery->is_departure) {
    workload_->departed(delivery->message);
  } else {
    observer_->delivered(*delivery);
    workload_->delivered(delivery->message);
  }
  return true;
}

void MessageDriver::send_next(Ticks now) {
  switching_->run_until(now);
  const std::optional<Message> message = workload_->bear(born_);
  if (!message) return;
  ++born_;
  largest_ = std::max(largest_, message->size);
  observer_->born(*message, std::exchange(since_birth_, 0), now);
  switching_->send(*message, now);
}

}  // namespace weft
