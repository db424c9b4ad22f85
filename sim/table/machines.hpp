#pragma once

#include <deque>

#include "sim/agenda.hpp"
#include "sim/table/notices.hpp"

namespace weft::dynamic_table {

/// The machines as actors. Each announces to the coordinator when it joins and leaves, and does what that asks of it.
/// Under `detail: plain` each goes by its own life, and the coordinator hears of every change at once. Otherwise one
/// stream of churn wakes them, and their notices come in batches, which saves waking the coordinator for each.
class Machines {
 public:
  Machines(const Parameters& parameters, const Fabric& fabric, Engine& engine);

  /// Runs the coordinator's actor to its end.
  void run(const std::function<void()>& coordinator);

  // For the coordinator's actor.

  /// The machines come and go by this churn from now on, starting at time 0.
  void follow(Churn& churn);
  /// Waits for the next notices. There are none at the end of the churn.
  std::vector<ChurnEvent> await_notices();
  /// Has a machine's actor do this, and waits until it has.
  void ask(Seat seat, const std::function<void()>& task);
  /// Has a machine run these transfers of its own side by side, and returns the time that they took.
  Seconds order(Seat seat, const std::vector<Engine::Transfer>& transfers);

 private:
  struct Machine {
    Seat seat;
    Agenda::Actor actor = nullptr;
    const std::function<void()>* task = nullptr;
    // Under `detail: plain`.
    Life life{};
    Seconds changes_at = 0;
  };

  [[noreturn]] void be_machine(Machine& machine);
  /// Sets its own alarm, unless it stays as it is.
  void plan_change(Machine& machine);
  void change(Machine& machine);
  /// Wakes the machine that joins or leaves next, or the coordinator if its batch is complete.
  void wake_next();
  void receive_until(Seconds time);
  void end_churn();

  const Parameters* parameters_;
  const Fabric* fabric_;
  Engine* engine_;
  Agenda agenda_;
  bool has_lives_ = parameters_->detail == Method::plain;
  std::deque<Machine> machines_;
  Agenda::Actor coordinator_ = nullptr;
  bool awaits_notices_ = false;

  Churn* churn_ = nullptr;  ///< Null once it has ended.
  Instant churn_start_;
  std::size_t living_ = 0;  ///< Those that will change again.
  ChurnEvent due_{};
  Notices notices_;
  std::vector<ChurnEvent> batch_;
};

}  // namespace weft::dynamic_table
