#pragma once

#include <span>
#include <vector>

#include "core/run_settings.hpp"
#include "sim/stats/batches.hpp"
#include "sim/stats/histogram.hpp"

namespace weft {

/// `converged` if the interval is as narrow as the run was asked to make it, else `imprecise`.
[[nodiscard]] Estimate judged(const Interval& interval, std::uint64_t samples, const RunSettings& settings);

[[nodiscard]] inline Estimate scaled(Estimate estimate, double factor) {
  if (auto& interval = estimate.interval)
    interval = {interval->value * factor, interval->low * factor, interval->high * factor};
  return estimate;
}

[[nodiscard]] inline Estimate never_seen() { return {Status::imprecise, 0, {}, "no sample of this kind occurred"}; }

/// Takes a run's samples in order, drops the warm-up, and says when there are enough.
class Measurement {
 public:
  struct Plan {
    std::size_t columns = 0;
    std::vector<Mean> headlines{};
    std::optional<Column> ranked{};  ///< The column that has percentiles. Values below 0 are left out of them.
    std::uint64_t least_warm_up = 0;
  };

  Measurement(const RunSettings& settings, Plan plan);

  void add(std::span<const double> sample) {
    if (phase_ == Phase::done) return;
    batches_.add(sample);
    if (phase_ == Phase::measuring && plan_.ranked && sample[*plan_.ranked] >= 0) histogram_.add(sample[*plan_.ranked]);
    if (batches_.samples() == next_review_) review();
  }

  [[nodiscard]] bool warming_up() const { return phase_ == Phase::warming_up; }
  [[nodiscard]] bool done() const { return phase_ == Phase::done; }

  /// Since the warm-up.
  [[nodiscard]] std::uint64_t samples() const { return warming_up() ? 0 : batches_.samples(); }

  [[nodiscard]] Estimate estimate(const Mean& mean) const;
  [[nodiscard]] Estimate percentile(Ratio share) const;
  /// The mean alone, or 0 where nothing was counted.
  [[nodiscard]] double value(const Mean& mean) const;
  /// The warm-up's length, as a detail.
  [[nodiscard]] Detail warm_up() const {
    return {"run", "warm-up", "samples", Unit::none, static_cast<double>(dropped_)};
  }

 private:
  enum class Phase { warming_up, measuring, done };

  void review();
  void review_warm_up();
  [[nodiscard]] bool is_precise(const Mean& mean) const;

  RunSettings settings_;
  Plan plan_;
  Phase phase_ = Phase::warming_up;
  Batches batches_;
  Histogram histogram_;
  std::uint64_t next_review_;
  std::uint64_t dropped_ = 0;
  bool steady_ = false;
};

}  // namespace weft
