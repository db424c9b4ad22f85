#pragma once

#include <array>

#include "core/outcome.hpp"
#include "sim/ticks.hpp"

namespace weft {

/// The payload that crosses a fabric over time. Its memory is fixed: bins grow wider as the run goes on.
class Throughput {
 public:
  explicit Throughput(Ticks start) : start_(start) {}

  /// Spread evenly between the two times.
  void add(Bytes payload, Ticks from, Ticks to);

  /// The table `series`, whose time starts at `origin`.
  [[nodiscard]] std::vector<Detail> series(Ticks end, TickScale scale, Seconds origin) const;

 private:
  static constexpr std::size_t bins = 256;

  Ticks start_;
  Ticks width_ = 1;
  std::array<Bytes, bins> moved_{};
};

}  // namespace weft
