#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// A batch's share of a mean: the mean is the sum of the totals over the sum of the weights.
struct Sum {
  double total = 0;
  double weight = 0;
};

/// Consecutive batches of one quantity.
using Series = std::vector<Sum>;

[[nodiscard]] Sum sum_of(std::span<const Sum> series);

/// Student's interval, for batches that are independent. Needs two batches and some weight.
[[nodiscard]] Interval independent_interval(std::span<const Sum> series, Ratio confidence);

struct BatchMeans {
  Interval interval;
  bool uncorrelated;  ///< Whether the run was long enough for batches whose neighbours are uncorrelated.
};

/// Joins batches until neighbours are uncorrelated, and takes the interval from batches larger still.
[[nodiscard]] BatchMeans batch_means(const Series& series, Ratio confidence);

/// Whether the run is long enough to stop at a precision. In a shorter one, a calm stretch gives both a low mean and
/// a narrow interval, and so would be the very one to stop at.
[[nodiscard]] bool has_many_uncorrelated_batches(const Series& series);

/// MSER: how many batches to drop from the start so that the rest has the least standard error.
[[nodiscard]] std::size_t mser_truncation(const Series& series);

}  // namespace weft
