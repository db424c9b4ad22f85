#pragma once

#include "platforms/fabric.hpp"
#include "sim/agenda.hpp"
#include "workloads/churn.hpp"

namespace weft::dynamic_table {

/// The machines as actors, each of which tells the coordinator when it joins and leaves.
class Machines {
 public:
  /// With `skip_gaps`, the engine's clock stands still between events. It then keeps its digits for timing transfers.
  Machines(const Fabric& fabric, Engine& engine, bool skip_gaps);

  /// Runs the coordinator's actor to its end.
  void run(const std::function<void()>& coordinator);

  /// For the coordinator: waits for the next notices. They come in batches, which saves waking it for each. None at
  /// the end of the churn.
  std::vector<ChurnEvent> await(Churn& churn);

 private:
  void call_next();

  Agenda agenda_;
  std::string switch_;
  bool skip_gaps_;
  std::vector<Agenda::Actor> actors_;
  Agenda::Actor coordinator_ = nullptr;
  Churn* churn_ = nullptr;
  ChurnEvent due_{};
  std::vector<ChurnEvent> notices_;
};

}  // namespace weft::dynamic_table
