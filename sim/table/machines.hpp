#pragma once

#include "sim/agenda.hpp"
#include "sim/table/notices.hpp"

namespace weft::dynamic_table {

/// The machines as actors. Each announces to the coordinator when it joins and leaves, and sends and takes its own
/// entries.
class Machines {
 public:
  Machines(const Parameters& parameters, const Fabric& fabric, Engine& engine);

  /// Runs the coordinator's actor to its end.
  void run(const std::function<void()>& coordinator);

  // For the coordinator's actor.

  /// The machines come and go by this churn from now on, starting at time 0.
  void follow(Churn& churn);
  /// Waits for the next notices. They come in batches, which saves waking the coordinator for each. There are none at
  /// the end of the churn.
  std::vector<ChurnEvent> await_notices();
  /// Has a machine run these transfers of its own side by side, and returns the time that they took.
  Seconds order(Seat seat, std::vector<Engine::Transfer> transfers);

 private:
  [[noreturn]] void be_machine();
  /// Wakes the machine that joins or leaves next, or the coordinator if its batch is complete.
  void wake_next();
  void receive_until(Seconds time);

  const Parameters* parameters_;
  const Fabric* fabric_;
  Engine* engine_;
  Agenda agenda_;
  std::vector<Agenda::Actor> actors_;  ///< By seat.
  Agenda::Actor coordinator_ = nullptr;

  Churn* churn_ = nullptr;  ///< Null once it has ended.
  ChurnEvent due_{};
  Notices notices_;
  std::vector<ChurnEvent> batch_;

  std::optional<std::vector<Engine::Transfer>> order_;
  Seconds order_took_ = 0;
};

}  // namespace weft::dynamic_table
