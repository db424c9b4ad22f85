#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/stats/estimate.hpp"

namespace weft {

/// Independent runs of something that has no steady state, each summed up in one row.
class Replications {
 public:
  Replications(RunSettings settings, std::vector<Mean> headlines)
      : settings_(std::move(settings)), headlines_(std::move(headlines)) {}

  void add(std::span<const double> totals, std::uint64_t samples);

  [[nodiscard]] bool done() const;
  [[nodiscard]] std::uint64_t samples() const { return samples_; }
  /// Per run, unless the mean names a column. If all runs agree, the interval allows for others that differ by an
  /// event.
  [[nodiscard]] Estimate estimate(const Mean& mean) const;

 private:
  RunSettings settings_;
  std::vector<Mean> headlines_;
  std::vector<std::vector<double>> runs_;
  std::uint64_t samples_ = 0;
};

}  // namespace weft
