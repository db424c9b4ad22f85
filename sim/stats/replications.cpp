#include "sim/stats/replications.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr std::size_t fewest_runs = 5;
constexpr std::size_t most_runs = 2000;

}  // namespace

void Replications::add(std::span<const double> totals, std::uint64_t samples) {
  runs_.emplace_back(totals.begin(), totals.end());
  samples_ += samples;
}

bool Replications::done() const {
  if (runs_.size() < 2) return false;
  if (runs_.size() == most_runs || settings_.is_out_of_time() ||
      samples_ >= settings_.samples.value_or(settings_.max_samples))
    return true;
  return !settings_.samples && runs_.size() >= fewest_runs &&
         std::ranges::all_of(headlines_, [&](const Mean& mean) { return estimate(mean).status == Status::converged; });
}

Estimate Replications::estimate(const Mean& mean) const {
  Series series;
  for (const auto& totals : runs_) series.push_back({totals[mean.of], mean.per ? totals[*mean.per] : 1});
  if (sum_of(series).weight == 0) return never_seen();
  Interval interval = independent_interval(series, settings_.confidence);
  if (interval.half_width() == 0) {
    // So many runs with another outcome may be due, and yet none be seen.
    const double unseen = -std::log((1 - settings_.confidence) / 2);
    interval = Interval::around(interval.value, unseen * mean.event / sum_of(series).weight);
  }
  Estimate result = judged(interval, series, mean, samples_, settings_);
  if (settings_.is_out_of_time() && runs_.size() < fewest_runs) result.make_tentative(out_of_time_note);
  return result;
}

}  // namespace weft
