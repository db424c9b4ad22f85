#pragma once

#include <algorithm>

#include "workloads/workload.hpp"

namespace weft {

/// A workload amid open-loop traffic, which starts `lead` before it. Both must outlive this.
class WithBackground final : public Workload {
 public:
  WithBackground(Workload& own, Workload& background, Seconds lead)
      : own_(&own), background_(&background), lead_(lead), background_due_(background.time_to_next()) {
    own.advance_to(-lead);
  }

  [[nodiscard]] Seconds time_to_next() const override { return std::min(own_->time_to_next(), time_to_background()); }

  std::optional<Message> bear(MessageId id) override {
    if (own_->time_to_next() <= time_to_background()) return own_->bear(id);
    const auto message = background_->bear(id);
    background_due_ += background_->time_to_next();
    return message;
  }

  [[nodiscard]] bool waits_for_deliveries() const override { return true; }
  void advance_to(Seconds now) override {
    now_ = now;
    own_->advance_to(now - lead_);
  }
  void departed(const Message& message) override { own_->departed(message); }
  void delivered(const Message& message) override { own_->delivered(message); }

 private:
  [[nodiscard]] Seconds time_to_background() const { return std::max(0.0, background_due_ - now_); }

  Workload* own_;
  Workload* background_;
  Seconds lead_;
  Seconds background_due_;
  Seconds now_ = 0;
};

}  // namespace weft
