#pragma once

#include <cstdint>

#include "sim/engine.hpp"
#include "sim/switching/switching.hpp"
#include "workloads/workload.hpp"

namespace weft {

/// What is told of a run's messages, and says when to stop.
class MessageObserver {
 public:
  MessageObserver() = default;
  MessageObserver(const MessageObserver&) = delete;
  MessageObserver& operator=(const MessageObserver&) = delete;
  virtual ~MessageObserver() = default;

  /// `gap` after the last birth, and just before the message is sent. Ticks leave out idle time, and gaps do not.
  virtual void born(const Message& message, Seconds gap, Ticks now) = 0;
  /// In order of time if the workload waits for deliveries, and otherwise as soon as it is known.
  virtual void delivered(const Delivery& delivery) = 0;
  /// At least as many as the messages that have yet to arrive.
  [[nodiscard]] virtual std::uint64_t under_way() const = 0;
  [[nodiscard]] virtual bool done() const = 0;
};

/// The clock of a run. It moves to whichever comes first, the workload's next birth or a delivery that the workload
/// waits for, until the observer is done or nothing is left to happen.
class MessageDriver : public EventSource {
 public:
  MessageDriver(Workload& workload, Switching& switching, const Timing& timing, MessageObserver& observer);

  std::optional<Seconds> advance() override;

 private:
  // Each returns whether anything was left to happen.
  bool step_ahead();
  bool step_in_order();
  void send_next(Ticks now);

  Workload* workload_;
  Switching* switching_;
  const Timing* timing_;
  MessageObserver* observer_;
  ArrivalClock clock_;
  Ticks now_ = 0;
  Seconds elapsed_ = 0;
  Seconds since_birth_ = 0;
  MessageId born_ = 0;
  Bytes largest_;  ///< Of the messages so far, and no less than the usual size.
  bool has_ended_ = false;
};

}  // namespace weft
