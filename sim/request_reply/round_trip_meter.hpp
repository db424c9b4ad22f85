#pragma once

#include "sim/messages/channel_meter.hpp"
#include "sim/messages/scheduler.hpp"
#include "sim/stats/open_loop.hpp"
#include "workloads/request_reply/requests.hpp"

namespace weft {

/// Measures requests, in the order in which they were made.
class RoundTripMeter final : public MessageObserver {
 public:
  /// The census counts requests.
  RoundTripMeter(const Timing& timing, const Scheduler& scheduler, const RequestKeys& keys, Census census,
                 const RunSettings& settings);

  void made(Requests::Request& request);
  void completed(const Requests::Request& request);

  void born(const Message& /*message*/, Seconds /*gap*/, Ticks /*now*/) override {}
  void delivered(const Delivery& /*delivery*/) override {}
  [[nodiscard]] std::uint64_t under_way() const override { return scheduler_->switching().travelling(); }
  [[nodiscard]] bool done() const override { return loop_.done() || is_deadlocked_; }

  [[nodiscard]] Estimates estimates(bool lists_channels) const;

 private:
  [[nodiscard]] ChannelMeter::Moment moment() const { return {scheduler_->tick(), scheduler_->now()}; }

  const Fabric* fabric_;
  const Scheduler* scheduler_;
  RequestKeys keys_;
  Census census_;
  ChannelMeter channels_;
  OpenLoop loop_;
  Seconds last_made_ = 0;
  std::uint64_t open_ = 0;
  std::uint64_t next_review_ = 0;
  bool warming_up_ = true;
  bool is_deadlocked_ = false;
};

}  // namespace weft
