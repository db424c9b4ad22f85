#pragma once

#include "sim/messages/lone_latencies.hpp"
#include "sim/stats/histogram.hpp"

namespace weft {

/// Holds each message's latency against what it takes alone.
class SlowdownMeter {
 public:
  /// The classes of size end at these bounds.
  SlowdownMeter(LoneLatencies alone, const std::vector<Bytes>& bounds);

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

  LoneLatencies alone_;
  std::vector<SizeClass> classes_;
};

}  // namespace weft
