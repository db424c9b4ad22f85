#pragma once

#include "core/message.hpp"
#include "core/outcome.hpp"

namespace weft {

/// A mean latency in the parts that the simulation measures too.
struct LatencyTerms {
  Seconds source_wait = 0;
  Seconds blocking = 0;
  Seconds store_wait = 0;
  Seconds transfer = 0;

  [[nodiscard]] Seconds total() const { return source_wait + blocking + store_wait + transfer; }
  void add(double weight, const LatencyTerms& other);

  [[nodiscard]] static LatencyTerms saturated() { return {infinity, infinity, infinity, infinity}; }
};

/// What a model says of the messages that stay in their cluster, and of those that leave it.
struct MessageLatency {
  LatencyTerms internal{};
  LatencyTerms external{};
  Ratio internal_share = 0;

  /// The metrics and the terms.
  [[nodiscard]] Prediction prediction(const StoreName& store) const;
};

}  // namespace weft
