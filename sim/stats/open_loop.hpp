#pragma once

#include <span>
#include <vector>

#include "sim/stats/backlog.hpp"
#include "sim/stats/measurement.hpp"

namespace weft {

using MessageId = std::uint64_t;

/// Measures a system whose arrivals do not wait for it. Samples count in the order of their birth, however late they
/// end, and a backlog that keeps growing ends the run as saturated.
class OpenLoop {
 public:
  /// `crowd` is how many messages the system can hold without being loaded: at least its senders.
  OpenLoop(const RunSettings& settings, Measurement::Plan plan, std::size_t senders, double crowd);

  /// A message is born `gap` after the last. Its sample starts as zeros.
  MessageId begin(Seconds gap);
  [[nodiscard]] std::span<double> sample(MessageId id) { return {&rows_[(id & mask_) * width_], width_}; }
  /// The message's sample is complete, and it will have left the system in `remaining`.
  void end(MessageId id, Seconds remaining);

  [[nodiscard]] Seconds now() const { return now_.time; }
  [[nodiscard]] std::uint64_t born() const { return now_.born; }
  [[nodiscard]] std::uint64_t in_system() const { return now_.born - now_.gone; }
  [[nodiscard]] bool saturated() const { return saturated_; }
  [[nodiscard]] bool done() const { return saturated_ ? concluded_ : measurement_.done(); }
  [[nodiscard]] const Measurement& measurement() const { return measurement_; }

  /// The column of the time since the last birth.
  [[nodiscard]] Column gap() const { return width_ - 3; }

  // Each has a status and no value if the system is saturated.
  [[nodiscard]] Estimate estimate(const Mean& mean) const;
  [[nodiscard]] Estimate percentile(Ratio share) const;

  /// Adds the parts of the latency to the details, unless the system is saturated.
  void add_terms(Estimates& estimates, const std::vector<std::pair<std::string, Column>>& terms) const;

  /// `offered_rate`, `throughput` and the count of messages. `travelling` is the system's own count of messages that
  /// have not ended. Throws if one has gone missing. `lost` of those that ended were not delivered whole.
  [[nodiscard]] Estimates flow(std::uint64_t travelling, std::uint64_t lost = 0) const;
  /// A column's sum per second and sender.
  [[nodiscard]] Estimate rate(Column column) const { return per_sender(measurement_.estimate({column, gap()})); }

 private:
  [[nodiscard]] Column departures() const { return width_ - 2; }
  /// 1 once the sample is complete, so its sum counts messages.
  [[nodiscard]] Column ended() const { return width_ - 1; }
  void widen();
  void take_stock();
  [[nodiscard]] Estimate per_sender(Estimate rate) const;
  [[nodiscard]] Estimate late_rate(std::uint64_t Backlog::Snapshot::* counter) const;

  RunSettings settings_;
  std::size_t width_;
  Measurement measurement_;
  Backlog backlog_;
  double senders_;
  std::uint64_t largest_backlog_;

  MessageId mask_ = 255;
  std::vector<double> rows_;  ///< A ring of the samples from `oldest_` on.

  MessageId oldest_ = 0;
  std::vector<Seconds> leaving_;  ///< When the messages that have ended, but were not yet counted as gone, leave.
  Backlog::Snapshot now_;
  MessageId next_stocktaking_ = 0;
  bool saturated_ = false;
  bool concluded_ = false;
};

}  // namespace weft
