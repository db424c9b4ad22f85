#include "workloads/message_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace weft {
namespace {
/// Over all rows, for an integral.
constexpr std::size_t integration_steps = 200'000;
}  // namespace

Bytes MessageSizes::quantile(Ratio share) const {
  if (!varies()) return largest();
  const auto high = std::ranges::lower_bound(points_.begin() + 1, points_.end() - 1, share, {}, &Point::share);
  const Point& low = *(high - 1);
  const Ratio between = high->share > low.share ? (share - low.share) / (high->share - low.share) : 0;
  return std::max(1.0, std::round(std::lerp(low.size, high->size, between)));
}

std::vector<MessageSizes::Point> MessageSizes::class_ends() const {
  std::vector<Point> ends;
  for (const Ratio share : {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 1.0}) {
    if (ends.empty() || quantile(share) > ends.back().size) ends.push_back({quantile(share), share});
    ends.back().share = share;
  }
  return ends;
}

Bytes MessageSizes::mean() const {
  Bytes sum = 0;
  for (std::size_t i = 1; i < points_.size(); ++i)
    sum += (points_[i].share - points_[i - 1].share) * std::midpoint(points_[i - 1].size, points_[i].size);
  return sum;
}

double MessageSizes::mean_of(const std::function<double(Bytes)>& function) const {
  if (!varies()) return function(largest());
  const std::size_t steps = integration_steps / points_.size() + 2;
  double sum = 0;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    const Ratio weight = (points_[i].share - points_[i - 1].share) / static_cast<double>(steps);
    for (std::size_t step = 0; step < steps && weight > 0; ++step) {
      const Bytes size = std::lerp(points_[i - 1].size, points_[i].size,
                                   (static_cast<double>(step) + 0.5) / static_cast<double>(steps));
      sum += weight * function(std::max(1.0, std::round(size)));
    }
  }
  return sum;
}

Ratio MessageSizes::share_that_carries(Ratio bytes) const {
  Bytes left = bytes * mean();
  for (std::size_t i = points_.size() - 1; i > 0; --i) {
    const Ratio width = points_[i].share - points_[i - 1].share;
    const Bytes size = std::midpoint(points_[i - 1].size, points_[i].size);
    if (width * size >= left) return 1 - points_[i].share + left / size;
    left -= width * size;
  }
  return 1;
}

}  // namespace weft
