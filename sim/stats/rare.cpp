#include "sim/stats/rare.hpp"

#include <algorithm>

#include <boost/math/special_functions/gamma.hpp>

namespace weft {
namespace {

constexpr std::size_t enough_hits = 20;

double gamma_quantile(double mean, double variance, Ratio probability) {
  return mean > 0 ? variance / mean * boost::math::gamma_p_inv(mean * mean / variance, probability) : 0;
}

}  // namespace

bool is_seldom(std::size_t hits, std::size_t batches) { return hits < enough_hits && 2 * hits < batches; }

std::optional<Interval> rare_event_interval(const Series& series, double event, Ratio confidence) {
  const auto hits = std::ranges::count_if(series, [](const Sum& batch) { return batch.total > 0; });
  const double largest = std::max(event, std::ranges::max(series, {}, &Sum::total).total);
  if (largest == 0 || !is_seldom(static_cast<std::size_t>(hits), series.size())) return {};
  // In units of the largest event, of which the upper bound allows for one more.
  double sum = 0;
  double squares = 0;
  for (const Sum& batch : series) {
    const double size = std::max(0.0, batch.total) / largest;
    sum += size;
    squares += size * size;
  }
  const double unit = largest / sum_of(series).weight;
  return Interval{unit * sum, unit * gamma_quantile(sum, squares, (1 - confidence) / 2),
                  unit * gamma_quantile(sum + 1, squares + 1, (1 + confidence) / 2)};
}

}  // namespace weft
