#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <vector>

#include "platforms/fabric.hpp"
#include "workloads/churn.hpp"

namespace weft::dynamic_table {

/// The messages by which machines announce that they join or leave, on their way to the coordinator. They cross the
/// machines' links under `costs: network`, and otherwise take no time.
class Notices {
 public:
  Notices(const Parameters& parameters, const Fabric& fabric);

  /// Events must be sent in the order of their times.
  void send(const ChurnEvent& event);
  /// The first notice that has arrived by `time`, with its arrival as its time. Those of one instant come in the order
  /// in which they were sent.
  std::optional<ChurnEvent> receive(Seconds time);

 private:
  struct Notice {
    ChurnEvent arrival;
    std::uint64_t number;

    bool operator>(const Notice& other) const {
      return arrival.time == other.arrival.time ? number > other.number : arrival.time > other.arrival.time;
    }
  };

  const Parameters* parameters_;
  const Fabric* fabric_;
  std::vector<Seconds> link_free_at_;  ///< By seat.
  std::priority_queue<Notice, std::vector<Notice>, std::greater<>> under_way_;
  std::uint64_t sent_ = 0;
};

/// The fewest machines that the coordinator will ever know of. A slow link can make it hear of a leave before an
/// earlier join.
[[nodiscard]] std::size_t fewest_known(Churn churn, Notices notices);

}  // namespace weft::dynamic_table
