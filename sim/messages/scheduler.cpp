#include "sim/messages/scheduler.hpp"

#include <algorithm>

#include "workloads/sources.hpp"

namespace weft {

Scheduler::Scheduler(const Timing& timing, const SwitchingRule& rule)
    : timing_(&timing), switching_(rule(timing)), arrivals_(timing.scale), largest_(timing.usual_size()) {
  switching_->scheduler = this;
}

void Scheduler::set_timer(Seconds time, std::uint64_t order, std::function<void()> action) {
  const Ticks due = now_ + timing_->scale.ticks(std::max(0.0, time - now()));
  if (due >= end_of_time) refuse("the workload outlasts the simulation's clock");
  timers_.add(due, order, std::move(action));
}

MessageId Scheduler::send(Message message) {
  message.id = born_++;
  observer_->born(message, 0, now_);
  switching_->send(message, now_);
  return message.id;
}

void Scheduler::run(const std::vector<Workload*>& jobs, MessageObserver& observer, Engine& engine) {
  jobs_ = jobs;
  observer_ = &observer;
  switching_->tells_departures = true;
  for (std::size_t job = 0; job < jobs.size(); ++job) jobs[job]->start(*this, static_cast<JobId>(job));
  engine.run(*this);
}

void Scheduler::run_ahead(Sources& sources, MessageObserver& observer, Engine& engine) {
  sources_ = &sources;
  observer_ = &observer;
  engine.run(*this);
}

Delivery Scheduler::send_alone(const Message& message, Ticks pause) {
  switching_->run_until(now_ += pause);
  while (timing_->has_transport && switching_->next_event() < end_of_time)
    switching_->run_until(now_ = switching_->next_event());
  switching_->send(message, now_);
  return next_delivery(end_of_time - 1).value();
}

std::optional<Delivery> Scheduler::next_delivery(Ticks time) {
  for (;; run_timer()) {
    auto delivery = switching_->next_delivery(std::min(next_timer(), time));
    if (delivery) now_ = std::max(now_, delivery->arrival());
    if (delivery || next_timer() > time) return delivery;
  }
}

MessageId Scheduler::send_at(Message message, Ticks time) {
  while (next_timer() <= time) run_timer();
  switching_->run_until(now_ = time);
  message.id = born_++;
  switching_->send(message, now_);
  return message.id;
}

std::optional<Seconds> Scheduler::advance() {
  if (has_ended_) return {};
  for (std::size_t i = 0; i < arrivals_per_step && !has_ended_; ++i)
    has_ended_ = observer_->done() || !(sources_ != nullptr ? step_ahead() : step());
  return sources_ != nullptr ? elapsed_ : now();
}

Ticks Scheduler::next_timer() const {
  if (!soon_.empty()) return now_;
  return timers_.empty() ? end_of_time : timers_.first_time();
}

void Scheduler::run_timer() {
  switching_->run_until(now_ = next_timer());
  if (soon_.empty()) return timers_.pop()();
  soon_.front()();
  soon_.pop_front();
}

bool Scheduler::step() {
  const Ticks due = next_timer();
  const auto delivery = switching_->next_delivery(due);
  if (!delivery) {
    if (due < end_of_time) run_timer();
    return due < end_of_time;
  }
  now_ = delivery->arrival();
  Workload& job = *jobs_[delivery->message.job];
  if (delivery->is_departure) {
    job.departed(delivery->message);
  } else {
    observer_->delivered(*delivery);
    job.delivered(delivery->message);
  }
  return true;
}

double Scheduler::time_to_drain(Seconds gap) {
  const double trips = static_cast<double>(observer_->under_way() + 1) * (largest_ / timing_->usual_size());
  double enough = trips * timing_->slowest_trip;
  const double whole = gap * timing_->scale.per_second();
  if (!timing_->has_transport || whole <= enough) return enough;
  // Nothing bounds the time that a transport takes, so the fabric runs until it is empty.
  for (Ticks event = switching_->next_event(); event < end_of_time; event = switching_->next_event()) {
    if (static_cast<double>(event - now_ + 1) >= whole) return infinity;
    switching_->run_until(event);
    enough = std::max(enough, static_cast<double>(event - now_ + 1));
  }
  return enough;
}

bool Scheduler::step_ahead() {
  const Seconds gap = sources_->time_to_next();
  if (gap == infinity) return false;
  const Ticks birth = arrivals_.advance(gap, timers_.empty() ? time_to_drain(gap) : infinity);
  while (next_timer() <= birth) run_timer();
  switching_->run_until(now_ = birth);
  elapsed_ += gap;
  Message message = sources_->next_message();
  message.id = born_++;
  largest_ = std::max(largest_, message.size);
  observer_->born(message, gap, now_);
  switching_->send(message, now_);
  for (const Delivery& delivery : switching_->deliveries) observer_->delivered(delivery);
  switching_->deliveries.clear();
  return true;
}

}  // namespace weft
