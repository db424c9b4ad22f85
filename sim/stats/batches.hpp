#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sim/stats/series.hpp"

namespace weft {

/// A sample is a row of numbers, and this is a place in it.
using Column = std::size_t;

/// The sum of one column over the sum of another, or over the number of samples.
struct Mean {
  Column of = 0;
  std::optional<Column> per{};
  /// How much one event can add to `of`, which bounds the mean if none is seen. 0 where a mean of 0, or a share of 1,
  /// means that there can be no such event.
  double event = 0;
  bool is_share = false;  ///< It cannot pass 1.

  bool operator==(const Mean& other) const { return of == other.of && per == other.per; }
};

/// Sums of consecutive samples. When the table is full, neighbours are joined, so its size is fixed.
class Batches {
 public:
  Batches(std::size_t columns, std::uint64_t first_size) : columns_(columns), size_(first_size) {}

  void add(std::span<const double> sample) {
    if (room_ == 0) open_batch();
    double* sums = &sums_[sums_.size() - columns_];
    for (Column column = 0; column < columns_; ++column) sums[column] += sample[column];
    --room_;
    ++samples_;
  }

  /// Adds to the sample at an earlier place.
  void add_to(std::uint64_t place, std::span<const double> more) {
    for (Column column = 0; column < columns_; ++column) sums_[place / size_ * columns_ + column] += more[column];
  }

  [[nodiscard]] std::uint64_t samples() const { return samples_; }
  /// Of the batches that lie wholly within the first so many samples.
  [[nodiscard]] Series series(const Mean& mean, std::uint64_t within) const;

 private:
  void open_batch();

  std::size_t columns_;
  std::uint64_t size_;
  std::uint64_t room_ = 0;
  std::uint64_t samples_ = 0;
  std::vector<double> sums_;
};

}  // namespace weft
