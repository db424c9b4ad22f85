#include "sim/stats/estimate.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/stats/rare.hpp"

namespace weft {
namespace {

constexpr double least_samples_in_tail = 10;

/// Of a share near 1, by the events that keep it from 1.
std::optional<Interval> rare_exception_interval(Series series, double event, Ratio confidence) {
  for (Sum& batch : series) batch.total = batch.total < batch.weight * (1 - 1e-9) ? batch.weight - batch.total : 0;
  const auto exceptions = rare_event_interval(series, event, confidence);
  if (!exceptions) return {};
  return Interval{1 - exceptions->value, 1 - exceptions->high, 1 - exceptions->low};
}

}  // namespace

Estimate judged(const Interval& interval, std::uint64_t samples, const RunSettings& settings) {
  if (!std::isfinite(interval.half_width()))
    return {Status::imprecise, samples, {}, "its sums pass the range of floating-point numbers"};
  const bool precise = interval.half_width() <= settings.precision * std::abs(interval.value);
  return {precise ? Status::converged : Status::imprecise, samples,
          Interval{std::max(0.0, interval.value), std::max(0.0, interval.low), std::max(0.0, interval.high)}};
}

Estimate judged(const Interval& interval, const Series& series, const Mean& mean, std::uint64_t samples,
                const RunSettings& settings) {
  Estimate result = judged(interval, samples, settings);
  if (!result.interval) return result;
  auto& [value, low, high] = *result.interval;

  const auto with_samples = std::ranges::count_if(series, [](const Sum& batch) { return batch.weight > 0; });
  if (is_seldom(static_cast<std::size_t>(with_samples), series.size()))
    result.make_tentative("few samples of this kind occurred");

  const bool is_near_one = mean.is_share && value > 0.5;
  if (const auto rare = is_near_one ? rare_exception_interval(series, mean.event, settings.confidence)
                                    : rare_event_interval(series, mean.event, settings.confidence)) {
    low = std::max(0.0, std::min(low, rare->low));
    high = std::max(high, rare->high);
    result.make_tentative(fmt::format("{} was {} seen", is_near_one ? "an exception" : "it",
                                      rare->value == (is_near_one ? 1 : 0) ? "never" : "seldom"));
  }
  if (mean.is_share) result.interval = {std::min(value, 1.0), std::min(low, 1.0), std::min(high, 1.0)};
  return result;
}

Estimate percentile_of(const Histogram& histogram, Ratio share, std::uint64_t samples, const RunSettings& settings) {
  if (histogram.size() == 0) return never_seen();
  Estimate result = judged(histogram.percentile(share, settings.confidence), samples, settings);
  if (const double needed = least_samples_in_tail / (1 - share); static_cast<double>(histogram.size()) < needed - 0.5)
    result.make_tentative(fmt::format("this percentile needs {:.0f} samples", needed));
  return result;
}

}  // namespace weft
