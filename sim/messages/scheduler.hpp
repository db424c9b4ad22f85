#pragma once

#include <cstdint>
#include <deque>

#include "core/timer_queue.hpp"
#include "sim/engine.hpp"
#include "sim/switching/switching.hpp"
#include "workloads/workload.hpp"

namespace weft {

class Sources;

/// What is told of a run's messages, and says when to stop.
class MessageObserver {
 public:
  MessageObserver() = default;
  MessageObserver(const MessageObserver&) = delete;
  MessageObserver& operator=(const MessageObserver&) = delete;
  virtual ~MessageObserver() = default;

  /// Just before the message is sent. Under `run_ahead`, ticks leave out idle time, and `gap` is the whole time since
  /// the last birth. Otherwise it is 0.
  virtual void born(const Message& message, Seconds gap, Ticks now) = 0;
  /// In order of time, or under `run_ahead` as soon as it is known.
  virtual void delivered(const Delivery& delivery) = 0;
  /// At least as many as the messages that have yet to arrive.
  [[nodiscard]] virtual std::uint64_t under_way() const = 0;
  [[nodiscard]] virtual bool done() const = 0;
};

/// The one clock of a run of messages, in ticks. Workloads and switching rules set their timers on it. A rule may also
/// keep a calendar of its own, which is run up to each timer.
class Scheduler final : public Network, private EventSource {
 public:
  /// The timing must outlive it.
  Scheduler(const Timing& timing, const SwitchingRule& rule);

  [[nodiscard]] Switching& switching() const { return *switching_; }
  [[nodiscard]] Ticks tick() const { return now_; }
  /// Actions of one instant run in the order in which they were set.
  void at(Ticks time, std::function<void()> action) { timers_.add(time, set_++, std::move(action)); }

  [[nodiscard]] Seconds now() const override { return timing_->scale.seconds(now_); }
  void set_timer(Seconds time, std::uint64_t order, std::function<void()> action) override;
  void soon(std::function<void()> action) override { soon_.push_back(std::move(action)); }
  MessageId send(Message message) override;

  // Each runs until the observer is done, or nothing is left to happen.
  /// The jobs are numbered from 0.
  void run(const std::vector<Workload*>& jobs, MessageObserver& observer, Engine& engine);
  /// Births that wait for nothing let the fabric run ahead, and skip the time for which it stands empty.
  void run_ahead(Sources& sources, MessageObserver& observer, Engine& engine);

  // For a caller that has a clock of its own.
  /// Runs up to the next delivery, if there is one by then.
  std::optional<Delivery> next_delivery(Ticks time);
  /// No earlier than `tick()`.
  MessageId send_at(Message message, Ticks time);

  /// Sends a message under its own id, after a pause, and returns its delivery.
  Delivery send_alone(const Message& message, Ticks pause);

 private:
  std::optional<Seconds> advance() override;
  // Each returns whether anything was left to happen.
  bool step();
  bool step_ahead();
  /// In ticks from now. It need be no less than the gap to the next birth.
  double time_to_drain(Seconds gap);
  [[nodiscard]] Ticks next_timer() const;
  void run_timer();

  const Timing* timing_;
  std::unique_ptr<Switching> switching_;
  MessageObserver* observer_ = nullptr;
  std::vector<Workload*> jobs_;
  std::deque<std::function<void()>> soon_;
  TimerQueue<Ticks> timers_;
  Ticks now_ = 0;
  std::uint64_t set_ = 0;
  MessageId born_ = 0;
  bool has_ended_ = false;

  // For `run_ahead`.
  Sources* sources_ = nullptr;
  ArrivalClock arrivals_;
  Seconds elapsed_ = 0;
  Bytes largest_;  ///< Of the messages so far, and no less than the usual size.
};

}  // namespace weft
