#include "sim/messages/congestion_totals.hpp"

namespace weft {
namespace {

std::vector<Bytes> decades_up_to(Bytes largest) {
  std::vector<Bytes> bounds{1e4};
  while (bounds.back() < largest) bounds.push_back(10 * bounds.back());
  return bounds;
}

}  // namespace

CongestionTotals::CongestionTotals(const Timing& timing, const SwitchingRule& rule, Bytes largest_message)
    : by_size_({timing, rule}, decades_up_to(largest_message)) {}

void CongestionTotals::add(const Delivery& delivery) {
  const double slowdown = delivery.arrival() > delivery.birth ? by_size_.measure(delivery, true) : 1;
  slowdowns_.add(slowdown);
  slowdown_sum_ += slowdown;
}

void CongestionTotals::end_run(const CongestionMeter& meter, Ticks now, Seconds origin, std::vector<double>& totals) {
  const std::vector<Detail> queues = meter.queues(now);
  if (std::exchange(first_, static_cast<Column>(totals.size())) == 0) {
    details_ = meter.series(now, origin);
    std::ranges::copy(queues, std::back_inserter(details_));
  }
  totals.insert(totals.end(), {std::exchange(slowdown_sum_, 0), queues.empty() ? 0 : queues[0].value,
                               queues.empty() ? 0 : queues[1].value});
  std::ranges::copy(meter.counts(), std::back_inserter(totals));
}

void CongestionTotals::add_to(Estimates& result, Column messages, const std::function<Estimate(const Mean&)>& estimate,
                              const RunSettings& settings) const {
  Column column = first_;
  const Mean slowdown{column++, messages};
  if (slowdowns_.size() > 0) {
    result.metrics["slowdown"] = estimate(slowdown);
    result.metrics["slowdown_p99"] = percentile_of(slowdowns_, 0.99, slowdowns_.size(), settings);
  }
  for (const char* metric : {"max_queue", "mean_queue"}) result.metrics[metric] = estimate({column++});
  for (const Metric& metric : packet_event_metrics())
    result.metrics[metric.name] = estimate({.of = column++, .event = 1});
  std::ranges::copy(by_size_.details(settings.confidence), std::back_inserter(result.details));
  std::ranges::copy(details_, std::back_inserter(result.details));
}

}  // namespace weft
