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
    ++size_;
    extremes_[bin].add(value);
  }

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// The interval is Woodruff's: that of the share of samples below the percentile, mapped back to values. It
  /// takes in the whole of the bins at its ends.
  [[nodiscard]] Interval percentile(Ratio share, Ratio confidence) const;

 private:
  static constexpr Seconds smallest = 0x1p-44;
  static constexpr Seconds largest = 0x1p24;
  static constexpr unsigned shift = 44;

  using Counts = std::vector<std::uint64_t>;
  struct Extremes {
    Seconds least = infinity;
    Seconds most = 0;
    std::uint64_t at_least = 0;  ///< Samples that equal `least`, as all do that met no other on one route.

    void add(Seconds value) {
      if (value < least) at_least = 0;
      least = std::min(least, value);
      most = std::max(most, value);
      at_least += value == least ? 1 : 0;
    }
  };

  void open_section();
  void widen_to(std::uint64_t key);
  [[nodiscard]] std::pair<std::size_t, Seconds> locate(const Counts& cumulative, Ratio share) const;

  std::vector<Counts> sections_;  ///< Consecutive stretches of the run, which serve as batches.
  std::vector<Extremes> extremes_;
  std::uint64_t first_key_ = 0;  ///< The bins cover only the powers of two that the values span.
  std::uint64_t section_size_ = 256;
  std::uint64_t room_ = 0;
  std::uint64_t size_ = 0;
};

}  // namespace weft
