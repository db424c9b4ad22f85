#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <string>
#include <utility>

#include "core/timer_queue.hpp"
#include "sim/engine.hpp"
#include "sim/instant.hpp"

namespace weft {

/// The clock of a system of actors. What needs no actor is a callback, of which many run in one step of the engine.
/// Events of one instant run in the order in which they were made.
class Agenda : private EventSource {
 public:
  using Actor = Gate*;

  explicit Agenda(Engine& engine) : engine_(&engine) {}

  [[nodiscard]] Instant now() const { return now_; }
  /// Infinite if nothing is left to happen.
  [[nodiscard]] Seconds time_to_next_event() const { return events_.empty() ? infinity : events_.first_time() - now_; }
  /// `action` must not sleep.
  void after(Seconds delay, std::function<void()> action) {
    events_.add(now_ + delay, made_++, {nullptr, std::move(action)});
  }
  void spawn(const std::string& host, const std::function<void()>& life);
  void wake(Actor actor, Seconds delay = 0) { events_.add(now_ + delay, made_++, {actor, {}}); }

  /// At one instant, the lower `order` comes first.
  void wake_at(Actor actor, Instant time, std::uint64_t order) { events_.add(time, order, {actor, {}}); }

  /// Something with a clock of its own. It is run up to the agenda's next event, if there is one, and gives the first
  /// action of its own that is due by then.
  using Beneath = std::function<std::optional<std::pair<Instant, std::function<void()>>>(std::optional<Instant>)>;
  void run_over(Beneath beneath) { beneath_ = std::move(beneath); }

  // For the running actor.
  [[nodiscard]] Actor self() const { return running_; }
  void suspend() { running_->wait(); }
  void sleep(Seconds delay);

  /// Runs until `stop`, or until nothing is left to happen. The actors end with it. Throws what any of them threw.
  void run(const std::string& any_host);
  void stop() { stopped_ = true; }

 private:
  struct Event {
    Actor actor;
    std::function<void()> action;
  };

  /// An exception must not pass through the engine.
  void guard(const std::function<void()>& work);
  std::optional<Seconds> advance() override;
  void caught_up() override;

  Engine* engine_;
  Beneath beneath_;
  TimerQueue<Instant, Event> events_;
  std::deque<Gate> actors_;
  Gate end_;
  Actor running_ = nullptr;
  Actor due_ = nullptr;
  Instant now_;
  std::uint64_t made_ = 0;
  bool stopped_ = false;
  std::exception_ptr failure_;
};

/// The messages of one actor, in the order of their arrival.
template <class Message>
class Inbox {
 public:
  explicit Inbox(Agenda& agenda) : agenda_(&agenda) {}

  void post(Message message) {
    messages_.push_back(std::move(message));
    if (reader_ != nullptr) agenda_->wake(std::exchange(reader_, nullptr));
  }

  /// Waits if there is none.
  Message take() {
    if (messages_.empty()) {
      reader_ = agenda_->self();
      agenda_->suspend();
    }
    Message first = std::move(messages_.front());
    messages_.pop_front();
    return first;
  }

 private:
  Agenda* agenda_;
  std::deque<Message> messages_;
  Agenda::Actor reader_ = nullptr;
};

}  // namespace weft
