#include "sim/stats/batches.hpp"

namespace weft {
namespace {
constexpr std::size_t most_batches = 2048;
}

void Batches::open_batch() {
  if (sums_.size() == most_batches * columns_) {
    for (std::size_t batch = 0; batch < most_batches / 2; ++batch)
      for (Column column = 0; column < columns_; ++column)
        sums_[batch * columns_ + column] =
            sums_[2 * batch * columns_ + column] + sums_[(2 * batch + 1) * columns_ + column];
    sums_.resize(sums_.size() / 2);
    size_ *= 2;
  }
  sums_.resize(sums_.size() + columns_);
  room_ = size_;
}

Series Batches::series(const Mean& mean, std::uint64_t within) const {
  Series result;
  for (std::size_t first = 0; first < sums_.size(); first += columns_) {
    const std::uint64_t count = first + columns_ == sums_.size() ? size_ - room_ : size_;
    if (result.size() * size_ + count > within) break;
    result.push_back({sums_[first + mean.of], mean.per ? sums_[first + *mean.per] : static_cast<double>(count)});
  }
  return result;
}

}  // namespace weft
