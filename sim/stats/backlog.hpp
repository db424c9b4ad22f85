#pragma once

#include <cstdint>
#include <vector>

#include "sim/stats/series.hpp"

namespace weft {

/// Tells a backlog that keeps growing from one that is only settling or wandering.
class Backlog {
 public:
  struct Snapshot {
    Seconds time = 0;
    std::uint64_t born = 0;
    std::uint64_t gone = 0;  ///< Delivered or lost.
  };

  /// Before `least_born` births, the system may still be filling.
  explicit Backlog(std::uint64_t least_born) : least_born_(least_born) {}

  /// Returns whether the snapshot was kept, and so whether the answers below may have changed.
  bool note(const Snapshot& now);

  [[nodiscard]] bool keeps_growing() const;

  /// What a counter gained per second, in batches over the later half of the run.
  [[nodiscard]] Series late_rate(std::uint64_t Snapshot::* counter) const;

 private:
  std::vector<Snapshot> snapshots_{1};  ///< Evenly spread over the births so far.
  std::uint64_t spacing_ = 64;
  std::uint64_t least_born_;
};

}  // namespace weft
