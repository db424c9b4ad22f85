#include "analytic/messages/message_latency.hpp"

#include <cmath>

namespace weft {

void LatencyTerms::add(double weight, const LatencyTerms& other) {
  if (weight == 0) return;  // What no message meets may be infinite.
  source_wait += weight * other.source_wait;
  blocking += weight * other.blocking;
  store_wait += weight * other.store_wait;
  transfer += weight * other.transfer;
}

Prediction MessageLatency::prediction(const StoreName& store) const {
  LatencyTerms all;
  all.add(internal_share, internal);
  all.add(1 - internal_share, external);
  Prediction result{.metrics = {{"latency", all.total()}, {"source_wait", all.source_wait}}};
  if (internal_share > 0) result.metrics["internal_latency"] = internal.total();
  if (internal_share < 1) result.metrics["external_latency"] = external.total();
  if (internal_share < 1 && store) result.metrics[*store + "_wait"] = external.store_wait;
  if (std::isfinite(all.total())) {
    result.metrics["internal_share"] = internal_share;
    result.details = {term("source wait", all.source_wait), term("blocking", all.blocking)};
    if (store) result.details.push_back(term(*store + " wait", all.store_wait));
    result.details.push_back(term("transfer", all.transfer));
  } else {
    for (auto& [metric, value] : result.metrics) value = infinity;
  }
  return result;
}

}  // namespace weft
