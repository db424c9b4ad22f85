#include "sim/stats/series.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/normal.hpp>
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

/// Divides by the largest, so that squares and cubes stay within the range of doubles. Returns that divisor.
double normalise(std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  if (largest > 0)
    for (double& value : values) value /= largest;
  return largest;
}

std::vector<double> normalised_residuals(const Series& series) {
  std::vector<double> result = residuals(series);
  normalise(result);
  return result;
}

bool neighbours_correlate(const Series& series) {
  const auto r = normalised_residuals(series);
  const double lagged = std::inner_product(r.begin() + 1, r.end(), r.begin(), 0.0);
  const double squares = std::inner_product(r.begin(), r.end(), r.begin(), 0.0);
  return lagged > critical_z / std::sqrt(r.size()) * squares;
}

/// By how much skewed batches stretch the long side of Student's interval (Cornish-Fisher). Near saturation a rare long
/// queue makes much of the mean, and a run that met few of them is both too low and too sure.
double stretch_by_skew(const Series& series, Ratio confidence) {
  double squares = 0;
  double cubes = 0;
  for (const double residual : normalised_residuals(series)) {
    squares += residual * residual;
    cubes += residual * residual * residual;
  }
  const double z = quantile(boost::math::normal(), (1 + confidence) / 2);
  return squares > 0 ? 1 + std::abs(cubes) / std::pow(squares, 1.5) * (2 * z * z + 1) / (6 * z) : 1;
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
  auto r = residuals(series);
  const double unit = normalise(r);
  const double spread = std::sqrt(std::inner_product(r.begin(), r.end(), r.begin(), 0.0) * count / (count - 1));
  const double t = quantile(boost::math::students_t(count - 1), (1 + confidence) / 2);
  const Sum all = sum_of(series);
  return Interval::around(all.total / all.weight, t * spread * (unit / all.weight));
}

BatchMeans batch_means(const Series& series, Ratio confidence) {
  std::size_t count = most_tested;
  while (count >= fewest_tested && neighbours_correlate(joined(series, count))) count /= 2;
  // Few batches can agree by luck, and a run that stops at a precision would stop just then. So take the wider.
  const Interval coarse = independent_interval(joined(series, count / safety_factor), confidence);
  const Interval fine = independent_interval(joined(series, count / 2), confidence);
  const double half_width =
      std::max(coarse.half_width(), fine.half_width()) * stretch_by_skew(joined(series, count), confidence);
  return {Interval::around(fine.value, half_width), count >= fewest_tested};
}

bool has_many_uncorrelated_batches(const Series& series) { return !neighbours_correlate(joined(series, most_tested)); }

std::size_t mser_truncation(const Series& series) {
  const auto r = normalised_residuals(series);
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
