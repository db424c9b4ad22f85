#include "sim/stats/series.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

namespace weft {
namespace {

constexpr std::size_t most_tested = 256;
constexpr std::size_t fewest_tested = 64;
/// A test finds only strong correlation, so the interval uses batches this much larger than those that passed.
constexpr std::size_t safety_factor = 8;
/// One-sided, at the 10% level.
constexpr double critical_z = 1.28;

Series joined(const Series& series, std::size_t count) {
  Series groups(std::min(count, series.size()));
  for (std::size_t i = 0; i < series.size(); ++i) {
    Sum& group = groups[i * groups.size() / series.size()];
    group.total += series[i].total;
    group.weight += series[i].weight;
  }
  return groups;
}

/// How far each batch lies from the mean of all. What is only rounding counts as nothing.
std::vector<double> residuals(std::span<const Sum> series) {
  const Sum all = sum_of(series);
  const double mean = all.weight > 0 ? all.total / all.weight : 0;
  std::vector<double> result;
  for (const auto& [total, weight] : series) {
    const double residual = total - mean * weight;
    result.push_back(std::abs(residual) > 1e-11 * std::abs(total) ? residual : 0);
  }
  return result;
}

bool neighbours_correlate(const Series& series) {
  const auto r = residuals(series);
  const double lagged = std::inner_product(r.begin() + 1, r.end(), r.begin(), 0.0);
  const double squares = std::inner_product(r.begin(), r.end(), r.begin(), 0.0);
  return lagged > critical_z / std::sqrt(r.size()) * squares;
}

}  // namespace

Sum sum_of(std::span<const Sum> series) {
  Sum all;
  for (const auto& [total, weight] : series) {
    all.total += total;
    all.weight += weight;
  }
  return all;
}

Interval independent_interval(std::span<const Sum> series, Ratio confidence) {
  const auto count = static_cast<double>(series.size());
  const auto r = residuals(series);
  const double spread = std::sqrt(std::inner_product(r.begin(), r.end(), r.begin(), 0.0) * count / (count - 1));
  const double t = quantile(boost::math::students_t(count - 1), (1 + confidence) / 2);
  const Sum all = sum_of(series);
  return Interval::around(all.total / all.weight, t * spread / all.weight);
}

BatchMeans batch_means(const Series& series, Ratio confidence) {
  std::size_t count = most_tested;
  while (count >= fewest_tested && neighbours_correlate(joined(series, count))) count /= 2;
  // Few batches can agree by luck, and a run that stops at a precision would stop just then. So take the wider.
  const Interval coarse = independent_interval(joined(series, count / safety_factor), confidence);
  const Interval fine = independent_interval(joined(series, count / 2), confidence);
  return {std::ranges::max(coarse, fine, {}, &Interval::half_width), count >= fewest_tested};
}

std::size_t mser_truncation(const Series& series) {
  const auto r = residuals(series);
  std::size_t best = 0;
  double least = infinity;
  double sum = 0;
  double squares = 0;
  for (std::size_t dropped = r.size(); dropped-- > 0;) {
    sum += r[dropped];
    squares += r[dropped] * r[dropped];
    const auto kept = static_cast<double>(r.size() - dropped);
    const double error = (squares - sum * sum / kept) / (kept * kept);
    // The last few batches agree by chance, and must not win.
    if (4 * dropped <= 3 * r.size() && error <= least) {
      least = error;
      best = dropped;
    }
  }
  return best;
}

}  // namespace weft
