#pragma once

#include "workloads/collectives/collective_keys.hpp"
#include "workloads/collectives/pipeline_run.hpp"
#include "workloads/ranks/program.hpp"

namespace weft {

/// Plans and runs a workload's collectives, as the keys under `collective` say.
class CollectiveLibrary {
 public:
  CollectiveLibrary(const network::Parameters& parameters, const Hosts& hosts);

  /// If the keys' algorithm does not fit this kind, it takes the kind's default.
  [[nodiscard]] CollectivePlanner planner(CollectiveKind kind, Rank ranks, Bytes size) const;
  /// Of all groups. `hosts` are by rank.
  [[nodiscard]] std::unique_ptr<Application> run(const CollectivePlan& plan, const std::vector<NodeId>& hosts) const;
  /// Adds what that sends, so many times.
  void count(const CollectivePlan& plan, const std::vector<NodeId>& hosts, double times, Program::Totals& sums) const;

  CollectiveKeys keys;
  Pieces pieces;

 private:
  ServerSettings servers_;
  BytesPerSecond nominal_nic_;
};

// For `WorkloadKind`.
void add_idle_reduction_keys(const network::Parameters& parameters, IdleKeys& idle);
[[nodiscard]] bool has_protocols(const network::Parameters& parameters);

}  // namespace weft
