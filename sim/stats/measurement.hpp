#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/stats/estimate.hpp"

namespace weft {

/// Takes a run's samples in order, drops the warm-up, and says when there are enough.
class Measurement {
 public:
  struct Plan {
    std::size_t columns = 0;
    std::vector<Mean> headlines{};
    std::vector<Column> ranked{};  ///< The columns that have percentiles. Values below 0 are left out of them.
    std::uint64_t least_warm_up = 0;
    std::optional<std::size_t> headline_tail{};  ///< One of `ranked`, whose 99th percentile must be precise too.
    /// A few senders can all be calm for long. Many cannot, so their run may stop with fewer uncorrelated batches.
    bool has_many_senders = false;
    /// What the samples so far lack to be trusted, or nothing. While they lack something, the run goes on, and if it
    /// must end its estimates are tentative.
    std::function<std::string()> shortfall = [] { return std::string(); };
  };

  Measurement(RunSettings settings, Plan plan);

  void add(std::span<const double> sample) {
    if (phase_ == Phase::done) return;
    batches_.add(sample);
    rank(sample);
    if (batches_.samples() == next_review_) review();
    if (batches_.samples() % 1024 == 0) check_time();
  }

  /// Keeps the place of the next sample, which is not yet complete. No mean reaches past it until it is.
  [[nodiscard]] std::uint64_t reserve();
  void complete(std::uint64_t place, std::span<const double> sample);

  /// Gives up if the run's time is.
  void check_time() {
    if (phase_ != Phase::done && settings_.is_out_of_time()) give_up(out_of_time_note);
  }

  /// Ends the run before its time, which makes its estimates tentative.
  void give_up(std::string why);

  [[nodiscard]] bool warming_up() const { return phase_ == Phase::warming_up; }
  [[nodiscard]] bool done() const { return phase_ == Phase::done; }

  /// Since the warm-up.
  [[nodiscard]] std::uint64_t samples() const { return warming_up() ? 0 : batches_.samples(); }

  [[nodiscard]] Estimate estimate(const Mean& mean) const;
  [[nodiscard]] Estimate percentile(Ratio share, std::size_t ranked = 0) const;
  /// The mean alone, or 0 where nothing was counted.
  [[nodiscard]] double value(const Mean& mean) const;
  /// The warm-up's length, as a detail.
  [[nodiscard]] Detail warm_up() const {
    return {"run", "warm-up", "samples", Unit::none, static_cast<double>(dropped_)};
  }

 private:
  enum class Phase { warming_up, measuring, done };

  void rank(std::span<const double> sample) {
    for (std::size_t i = 0; i < histograms_.size() && phase_ == Phase::measuring; ++i)
      if (sample[plan_.ranked[i]] >= 0) histograms_[i].add(sample[plan_.ranked[i]]);
  }
  void review();
  void review_warm_up();
  void tell_of_progress() const;
  [[nodiscard]] Series series(const Mean& mean) const;
  [[nodiscard]] bool is_precise(const Mean& mean) const;
  [[nodiscard]] Estimate qualified(Estimate estimate) const;

  RunSettings settings_;
  Plan plan_;
  Phase phase_ = Phase::warming_up;
  Batches batches_;
  std::vector<Histogram> histograms_{plan_.ranked.size()};
  std::uint64_t next_review_;
  std::uint64_t dropped_ = 0;
  std::set<std::uint64_t> reserved_;  ///< Places, counted from the start of the warm-up.
  bool steady_ = false;
  std::string shortfall_;
};

}  // namespace weft
