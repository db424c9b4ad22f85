#pragma once

#include <functional>

#include "core/growth.hpp"
#include "core/run_settings.hpp"
#include "sim/stats/backlog.hpp"
#include "sim/stats/offered_load.hpp"

namespace weft {

/// Tells whether an open system is saturated, and whether its run has been long enough for any answer.
class Stability {
 public:
  /// Gives the station with the longest relaxation time, as measured over the later part of the run.
  using SlowestStation = std::function<Station()>;

  /// `measure` is for a system that can block and whose stations serve in order of arrival. Others leave it empty.
  Stability(const RunSettings& settings, OfferedLoad offered, SlowestStation measure);

  /// Returns whether the answers below may have changed.
  bool note(const Backlog::Snapshot& now);

  [[nodiscard]] bool saturated() const { return saturated_; }
  /// Why it is saturated.
  [[nodiscard]] std::string cause() const;
  /// What a run of this length lacks for its means to be trusted, or nothing.
  [[nodiscard]] std::string shortfall(Seconds length) const;
  /// The same for the throughput of a saturated system, which needs only its pipes filled.
  [[nodiscard]] std::string shortfall_in_filling() const;
  [[nodiscard]] bool has_enough_births() const;

  /// For a search: whether the system cannot be overloaded by as much as the run's precision.
  [[nodiscard]] bool is_surely_stable() const;
  /// For a search: whether the load is so near to the limit that the run need not tell on which side.
  [[nodiscard]] bool is_too_near_to_tell() const;

  /// For a search along the load: whether the growth of the backlog tells where the limit is.
  [[nodiscard]] bool can_measure_growth() const { return offered_.can_block && measure_; }
  [[nodiscard]] Growth growth() const;
  /// Whether it does so to the run's precision.
  [[nodiscard]] bool has_resolved_growth() const;

  /// The births in which the system fills and its queues build up. The warm-up lasts at least so long.
  [[nodiscard]] double births_to_settle() const;
  [[nodiscard]] const OfferedLoad& offered() const { return offered_; }
  [[nodiscard]] const Backlog& backlog() const { return backlog_; }

 private:
  [[nodiscard]] Station slowest() const;
  [[nodiscard]] TimeScale relaxation(const Station& station) const;
  [[nodiscard]] TimeScale longest_time_scale() const;
  [[nodiscard]] bool has_filled() const;
  [[nodiscard]] bool shows_overload() const;

  Ratio precision_;
  OfferedLoad offered_;
  SlowestStation measure_;
  Backlog backlog_;
  bool saturated_;
};

}  // namespace weft
