#pragma once

#include <functional>
#include <memory>

#include "sim/messages/scheduler.hpp"

namespace weft {

/// Finds what a message takes alone, by sending it through a second fabric that carries nothing else.
class EmptyFabric {
 public:
  EmptyFabric(const Timing& timing, SwitchingRule rule)
      : timing_(std::make_unique<Timing>(timing)), rule_(std::move(rule)) {
    timing_->is_lossless = true;
  }

  [[nodiscard]] Ticks latency_of(const Message& message) {
    // After this pause, the last credit is back.
    const Ticks pause = scheduler_ ? static_cast<Ticks>(timing_->slowest_trip) : 0;
    if (!scheduler_ || scheduler_->tick() >= end_of_time / 2) scheduler_ = std::make_unique<Scheduler>(*timing_, rule_);
    const Delivery alone = scheduler_->send_alone(message, pause);
    return alone.arrival() - alone.birth;
  }

 private:
  std::unique_ptr<Timing> timing_;
  SwitchingRule rule_;
  std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace weft
