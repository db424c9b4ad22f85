#pragma once

#include "core/run_settings.hpp"
#include "sim/ethernet/congestion_meter.hpp"
#include "sim/messages/slowdown_meter.hpp"
#include "sim/stats/estimate.hpp"

namespace weft {

/// What the runs of a workload that ends show under a transport: slowdowns, queues, and what befalls the packets.
class CongestionTotals {
 public:
  /// The timing must outlive it.
  CongestionTotals(const Timing& timing, const SwitchingRule& rule, Bytes largest_message);

  void add(const Delivery& delivery);
  /// Adds its columns to a run's totals.
  void end_run(const CongestionMeter& meter, Ticks now, Seconds origin, std::vector<double>& totals);
  /// `messages` is the column that counts those.
  void add_to(Estimates& result, Column messages, const std::function<Estimate(const Mean&)>& estimate,
              const RunSettings& settings) const;

 private:
  SlowdownMeter by_size_;
  Histogram slowdowns_;
  double slowdown_sum_ = 0;  ///< Of this run.
  Column first_ = 0;
  std::vector<Detail> details_;  ///< Of the first run.
};

}  // namespace weft
