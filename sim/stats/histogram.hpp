#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "core/outcome.hpp"

namespace weft {

/// Percentiles of a stream of times in fixed memory. Bins are at most 0.4% wide, and a value that
/// fills a bin alone is given exactly.
class Histogram {
 public:
  void add(Seconds value) {
    if (room_ == 0) open_section();
    --room_;
    // The leading bits of a double are a logarithmic scale.
    const std::uint64_t key = std::bit_cast<std::uint64_t>(std::clamp(value, smallest, largest)) >> shift;
    if (key - first_key_ >= extremes_.size()) widen_to(key);
    const std::size_t bin = key - first_key_;
    ++sections_.back()[bin];
    extremes_[bin].least = std::min(extremes_[bin].least, value);
    extremes_[bin].most = std::max(extremes_[bin].most, value);
  }

  [[nodiscard]] bool empty() const { return sections_.empty(); }

  /// The interval is Woodruff's: that of the share of samples below the percentile, mapped back to values.
  [[nodiscard]] Interval percentile(Ratio share, Ratio confidence) const;

 private:
  static constexpr Seconds smallest = 0x1p-44;
  static constexpr Seconds largest = 0x1p24;
  static constexpr unsigned shift = 44;

  using Counts = std::vector<std::uint64_t>;
  struct Extremes {
    Seconds least = infinity;
    Seconds most = 0;
  };

  void open_section();
  void widen_to(std::uint64_t key);
  [[nodiscard]] std::pair<std::size_t, Seconds> locate(const Counts& cumulative, Ratio share) const;

  std::vector<Counts> sections_;  ///< Consecutive stretches of the run, which serve as batches.
  std::vector<Extremes> extremes_;
  std::uint64_t first_key_ = 0;  ///< The bins cover only the powers of two that the values span.
  std::uint64_t section_size_ = 256;
  std::uint64_t room_ = 0;
};

}  // namespace weft
