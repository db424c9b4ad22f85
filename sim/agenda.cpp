#include "sim/agenda.hpp"

namespace weft {

void Agenda::guard(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    stop();
  }
}

void Agenda::spawn(const std::string& host, const std::function<void()>& life) {
  Actor actor = &actors_.emplace_back();
  const auto from_its_turn = [this, actor, life] {
    actor->wait();
    guard(life);
  };
  engine_->spawn(host, from_its_turn, true);
  wake(actor);
}

void Agenda::sleep(Seconds delay) {
  // If nothing else happens meanwhile, the engine need not be asked.
  if (const Instant end = now_ + delay; !stopped_ && !beneath_ && (events_.empty() || end < events_.first_time())) {
    now_ = end;
    return;
  }
  wake(running_, delay);
  suspend();
}

void Agenda::run(const std::string& any_host) {
  // The others are daemons, so they last as long as this actor.
  engine_->spawn(any_host, [this] { end_.wait(); });
  engine_->run(*this);
  if (failure_) std::rethrow_exception(failure_);
}

std::optional<Seconds> Agenda::advance() {
  if (running_ == &end_) return {};
  while (!stopped_) {
    if (const auto due =
            beneath_ ? beneath_(events_.empty() ? std::nullopt : std::optional(events_.first_time())) : std::nullopt) {
      now_ = std::max(now_, due->first);
      guard(due->second);
      continue;
    }
    if (events_.empty()) break;
    now_ = events_.first_time();
    const Event event = events_.pop();
    due_ = event.actor;
    if (due_ != nullptr) return now_.seconds();
    guard(event.action);
  }
  due_ = &end_;
  return now_.seconds();
}

void Agenda::caught_up() {
  if (due_ == nullptr) return;
  running_ = std::exchange(due_, nullptr);
  running_->open();
}

}  // namespace weft
