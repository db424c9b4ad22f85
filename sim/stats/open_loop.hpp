#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/message.hpp"
#include "sim/stats/measurement.hpp"
#include "sim/stats/stability.hpp"

namespace weft {

/// Measures a system whose arrivals do not wait for it. Samples count in the order of their birth, however late they
/// end. A saturated system is run for its throughput alone.
class OpenLoop {
 public:
  OpenLoop(const RunSettings& settings, Measurement::Plan plan, OfferedLoad offered,
           Stability::SlowestStation measure = {});
  OpenLoop(const OpenLoop&) = delete;
  OpenLoop& operator=(const OpenLoop&) = delete;
  ~OpenLoop() = default;

  /// A message is born `gap` after the last. Its sample starts as zeros.
  MessageId begin(Seconds gap);
  [[nodiscard]] std::span<double> sample(MessageId id) {
    if (id < oldest_ && !stragglers_.empty()) [[unlikely]]
      return straggler_row(id);
    return row(id);
  }
  /// The message's sample is complete, and it will have left the system in `remaining`.
  void end(MessageId id, Seconds remaining);

  [[nodiscard]] Seconds now() const { return now_.time; }
  [[nodiscard]] std::uint64_t born() const { return now_.born; }
  [[nodiscard]] std::uint64_t in_system() const { return now_.born - now_.gone; }
  [[nodiscard]] bool done() const { return concluded_ || (has_means() && measurement_.done()); }
  [[nodiscard]] bool is_saturated() const { return stability_.saturated(); }
  /// Not if the system is saturated, or only its stability is asked for.
  [[nodiscard]] bool has_means() const { return !stability_.saturated() && !settings_.stability_only; }
  [[nodiscard]] const OfferedLoad& offered() const { return stability_.offered(); }
  [[nodiscard]] const Measurement& measurement() const { return measurement_; }
  /// The column of the time since the last birth.
  [[nodiscard]] Column gap() const { return width_ - 3; }

  // Each has a status and no value unless the run has means.
  [[nodiscard]] Estimate estimate(const Mean& mean) const;
  [[nodiscard]] Estimate percentile(Ratio share, std::size_t ranked = 0) const;

  /// Adds the parts of the latency to the details, if the run has means.
  void add_terms(Estimates& estimates, const std::vector<std::pair<std::string, Column>>& terms) const;
  /// `offered_rate`, `throughput`, the offered load and the count of messages. `travelling` is the system's own count
  /// of messages that have not ended. Throws if one has gone missing. `lost` of those that ended were not delivered
  /// whole.
  [[nodiscard]] Estimates flow(std::uint64_t travelling, std::uint64_t lost = 0) const;
  /// A column's sum per second and sender.
  [[nodiscard]] Estimate rate(Column column) const { return per_sender(estimate({column, gap()})); }

 private:
  /// A message that is so much older than the others that its sample has left the ring.
  struct Straggler {
    std::vector<double> sample;
    Seconds birth;
    std::uint64_t place;  ///< In the measurement.
  };

  [[nodiscard]] std::span<double> row(MessageId id) { return {&rows_[(id & mask_) * width_], width_}; }
  [[nodiscard]] std::span<double> straggler_row(MessageId id);
  [[nodiscard]] bool follows_messages() const { return !stability_.saturated() || settings_.measures_growth; }
  [[nodiscard]] Column departures() const { return width_ - 2; }
  /// 1 once the sample is complete, so its sum counts messages.
  [[nodiscard]] Column ended() const { return width_ - 1; }
  [[nodiscard]] std::uint64_t budget() const { return settings_.samples.value_or(settings_.max_samples); }

  [[nodiscard]] Measurement::Plan completed(Measurement::Plan plan) const;
  void make_room();
  void pass_on_ended(MessageId end);
  void take_stock();
  void review_stability();
  [[nodiscard]] bool has_too_large_a_backlog() const;
  [[nodiscard]] bool has_throughput() const;
  [[nodiscard]] Estimate status_alone() const;
  [[nodiscard]] Estimate per_sender(const Estimate& rate) const;
  [[nodiscard]] Estimate late_rate(std::uint64_t Backlog::Snapshot::* counter) const;

  RunSettings settings_;
  std::size_t width_;
  Stability stability_;
  Measurement measurement_;
  MessageId mask_ = 255;
  std::vector<double> rows_;  ///< A ring of the samples from `oldest_` on.
  MessageId oldest_ = 0;
  std::map<MessageId, Straggler> stragglers_;
  Seconds before_oldest_ = 0;     ///< When the message before it was born.
  std::vector<Seconds> leaving_;  ///< When the messages that have ended, but were not yet counted as gone, leave.
  Backlog::Snapshot now_;
  MessageId next_stocktaking_ = 0;
  bool is_stable_ = false;  ///< For a search.
  bool concluded_ = false;
};

}  // namespace weft
