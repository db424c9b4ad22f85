#pragma once

#include "sim/stats/histogram.hpp"
#include "sim/switching/switching.hpp"
#include "workloads/message_sizes.hpp"

namespace weft {

/// Holds each message's latency against what it takes alone, by sending it once more through an empty fabric.
class SlowdownMeter {
 public:
  SlowdownMeter(const Timing& timing, std::unique_ptr<Switching> empty, const MessageSizes& sizes);

  /// Returns the slowdown, and adds it to its class of sizes if it `counts`.
  double measure(const Delivery& delivery, bool counts);
  /// The table `slowdown`.
  [[nodiscard]] std::vector<Detail> details(Ratio confidence) const;

 private:
  struct SizeClass {
    Bytes largest;
    double sum = 0;
    Histogram slowdowns{};
  };

  std::unique_ptr<Switching> empty_;
  Ticks rest_;  ///< After this, the last credit is back.
  Ticks now_ = 0;
  std::vector<SizeClass> classes_;
};

}  // namespace weft
