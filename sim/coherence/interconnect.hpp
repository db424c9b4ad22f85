#pragma once

#include <unordered_map>

#include "core/systems/shared_memory.hpp"
#include "sim/agenda.hpp"
#include "sim/messages/channel_meter.hpp"
#include "sim/messages/scheduler.hpp"

namespace weft::shared_memory {

/// Carries the protocol's messages over a `fabric`, under its switching rule.
class Interconnect {
 public:
  /// Its choices by chance follow from the seed.
  Interconnect(const Parameters& parameters, const Fabric& fabric, Agenda& agenda, std::uint64_t seed);

  /// One to the sender itself takes no time and is not counted.
  void send(NodeId from, NodeId to, MessageClass kind, Bytes size, std::function<void()> arrival);

  struct Totals {
    double messages = 0;
    Seconds latency = 0;
    Seconds busiest_held = 0;
  };
  /// Since the last call.
  Totals collect();

  /// Leaves what has been sent so far out of `details`.
  void restart() { channels_.restart(moment()); }
  [[nodiscard]] std::vector<Detail> details() const;

 private:
  using Due = std::pair<Instant, std::function<void()>>;

  std::optional<Due> next_arrival(std::optional<Instant> until);
  [[nodiscard]] double ticks_since_origin(Instant time) const {
    return (time - origin_) * rule_.timing.scale.per_second();
  }
  void skip_idle_time();
  [[nodiscard]] ChannelMeter::Moment moment() const { return {scheduler_.tick(), agenda_->now().seconds()}; }

  Agenda* agenda_;
  TimedRule rule_;
  Scheduler scheduler_;
  ChannelMeter channels_;
  std::unordered_map<MessageId, std::function<void()>> arrivals_;
  // One moment on both clocks.
  Instant origin_;
  Ticks origin_tick_ = 0;

  Totals totals_;
  MessageId next_review_ = 0;
};

}  // namespace weft::shared_memory
