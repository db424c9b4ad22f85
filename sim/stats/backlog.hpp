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
    std::uint64_t gone = 0;    ///< Delivered or lost.
    Seconds longest_stay = 0;  ///< Of any message so far, also of one that is still there.
  };

  /// Returns whether the snapshot was kept, and so whether the answers below may have changed.
  bool note(const Snapshot& now);

  [[nodiscard]] const Snapshot& latest() const { return snapshots_.back(); }
  [[nodiscard]] const Snapshot& halfway() const { return snapshots_[snapshots_.size() / 2]; }
  [[nodiscard]] bool keeps_growing() const;
  [[nodiscard]] bool stays_keep_growing() const;

  /// What a counter gained per second, in batches over the later half of the run.
  [[nodiscard]] Series late_rate(std::uint64_t Snapshot::* counter) const;
  /// Likewise what the backlog gained per birth.
  [[nodiscard]] Series late_growth() const;

 private:
  std::vector<Snapshot> snapshots_{1};  ///< Evenly spread over the births so far.
  std::uint64_t spacing_ = 64;
};

}  // namespace weft
