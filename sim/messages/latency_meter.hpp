#pragma once

#include <cstdint>

#include "sim/ethernet/congestion_meter.hpp"
#include "sim/messages/channel_meter.hpp"
#include "sim/messages/scheduler.hpp"
#include "sim/messages/slowdown_meter.hpp"
#include "sim/stats/open_loop.hpp"

namespace weft {

/// Measures open-loop traffic: its latency by parts, its throughput, and whether it saturates or deadlocks.
class LatencyMeter final : public MessageObserver {
 public:
  LatencyMeter(const Timing& timing, Switching& switching, const Traffic& traffic, Census census,
               const RunSettings& settings);

  void measure_slowdown(LoneLatencies alone, const MessageSizes& sizes);

  void born(const Message& message, Seconds gap, Ticks now) override;
  void delivered(const Delivery& delivery) override;
  [[nodiscard]] std::uint64_t under_way() const override { return loop_.in_system(); }
  [[nodiscard]] bool done() const override { return loop_.done() || is_deadlocked_; }

  [[nodiscard]] Estimates estimates(const StoreName& store, bool lists_channels) const;

 private:
  [[nodiscard]] ChannelMeter::Moment moment() const { return {now_, loop_.now()}; }

  const Fabric* fabric_;
  const Switching* switching_;
  CongestionMeter* congestion_;  ///< Null unless the rule has a transport.
  CongestionMeter::Counts counted_{};
  TickScale scale_;
  Partition clusters_;
  bool has_both_kinds_;  ///< Of messages: internal and external.
  Census census_;
  ChannelMeter channels_;
  Ticks now_ = 0;
  OpenLoop loop_;
  std::optional<SlowdownMeter> slowdowns_;
  Ratio confidence_;
  MessageId first_measured_ = std::numeric_limits<MessageId>::max();
  MessageId next_review_ = 0;
  bool warming_up_ = true;
  bool is_deadlocked_ = false;
};

}  // namespace weft
