#pragma once

#include "workloads/collectives/library.hpp"
#include "workloads/ranks/schedule.hpp"

namespace weft {

class ScheduleProgram final : public Program {
 public:
  /// Unless its `sends_in_order`, a rank's ready sends share its link.
  ScheduleProgram(const network::Parameters& parameters, const Hosts& hosts, Schedule schedule, bool sends_in_order);

  [[nodiscard]] Totals totals() const override;
  [[nodiscard]] std::unique_ptr<Application> start(std::vector<NodeId> hosts) const override;

 private:
  Schedule schedule_;
  bool sends_in_order_;
  std::optional<CollectiveLibrary> library_;  ///< If the schedule has collectives.
};

}  // namespace weft
