#pragma once

#include <string>

#include "sim/channel_meter.hpp"
#include "sim/engine.hpp"
#include "sim/sources.hpp"
#include "sim/stats/open_loop.hpp"

namespace weft {

/// Sends traffic over a fabric under one switching rule, and measures it.
class MessageRun : public EventSource {
 public:
  MessageRun(const Fabric& fabric, const Timing& timing, Switching& switching, const Traffic& traffic, PerSecond rate,
             const RunSettings& settings);

  std::optional<Seconds> advance() override;

  /// `store` is what the system calls the stores on the way: its metric is `<store>_wait`. Empty if it has none.
  [[nodiscard]] Estimates estimates(const std::string& store) const;

 private:
  [[nodiscard]] bool done() const { return loop_.done() || !deadlock_.empty(); }
  [[nodiscard]] ChannelMeter::Moment moment() const { return {clock_.now(), loop_.now()}; }
  void send_next();
  void record(const Delivery& delivery);

  const Fabric* fabric_;
  Switching* switching_;
  const Timing* timing_;
  TickScale scale_;
  NodeId cluster_size_;
  bool has_both_kinds_;  ///< Of messages: internal and external.
  Sources sources_;
  ArrivalClock clock_;
  Census census_;
  ChannelMeter meter_;
  OpenLoop loop_;
  MessageId next_review_ = 0;
  bool warming_up_ = true;
  Route route_;
  Route deadlock_;
};

}  // namespace weft
