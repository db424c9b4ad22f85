#pragma once

#include <functional>
#include <memory>

#include "sim/switching/switching.hpp"

namespace weft {

using SwitchingRule = std::function<std::unique_ptr<Switching>(const Timing&)>;

/// Finds what a message takes alone, by sending it through a second fabric that carries nothing else.
class EmptyFabric {
 public:
  EmptyFabric(const Timing& timing, SwitchingRule rule) : timing_(&timing), rule_(std::move(rule)) {}

  [[nodiscard]] Ticks latency_of(const Message& message) {
    if (!switching_ || now_ >= end_of_time / 2) {
      switching_ = rule_(*timing_);
      now_ = 0;
    }
    switching_->run_until(now_);
    switching_->send(message, now_);
    const Delivery alone = switching_->next_delivery(end_of_time - 1).value();
    // By then the last credit is back.
    now_ = alone.arrival() + static_cast<Ticks>(timing_->slowest_trip);
    return alone.arrival() - alone.birth;
  }

 private:
  const Timing* timing_;
  SwitchingRule rule_;
  std::unique_ptr<Switching> switching_;
  Ticks now_ = 0;
};

}  // namespace weft
