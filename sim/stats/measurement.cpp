#include "sim/stats/measurement.hpp"

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

constexpr std::uint64_t mser_batch = 5;
constexpr std::uint64_t shortest_warm_up = 2000;
constexpr std::uint64_t shortest_run = 10'000;

/// Reviews are sparse because each is a chance to stop on luck.
std::uint64_t a_quarter_more(std::uint64_t samples) { return samples + samples / 4 + 1; }

}  // namespace

Measurement::Measurement(RunSettings settings, Plan plan)
    : settings_(std::move(settings)),
      plan_(std::move(plan)),
      batches_(plan_.columns, mser_batch),
      next_review_(std::max(shortest_warm_up, plan_.least_warm_up)) {}

std::uint64_t Measurement::reserve() {
  const std::uint64_t place = dropped_ + batches_.samples();
  if (phase_ == Phase::done) return place;
  reserved_.insert(place);
  batches_.add(std::vector<double>(plan_.columns));
  if (batches_.samples() == next_review_) review();
  return place;
}

void Measurement::complete(std::uint64_t place, std::span<const double> sample) {
  if (reserved_.erase(place) == 0) return;
  batches_.add_to(place - dropped_, sample);
  rank(sample);
}

Series Measurement::series(const Mean& mean) const {
  return batches_.series(mean, reserved_.empty() ? batches_.samples() : *reserved_.begin() - dropped_);
}

void Measurement::tell_of_progress() const {
  if (!settings_.tell || plan_.headlines.empty()) return;
  const auto interval = estimate(plan_.headlines.front()).interval;
  if (!interval || interval->value == 0) return;
  // An interval narrows with the root of the samples.
  const auto samples = static_cast<double>(batches_.samples());
  const double needed = samples * std::pow(interval->half_width() / (settings_.precision * interval->value), 2);
  const auto last = static_cast<double>(settings_.samples.value_or(settings_.max_samples));
  const double end = settings_.samples || needed <= samples ? last : std::min(needed, last);
  const Seconds left = settings_.watch.elapsed() * (end - samples) / (samples + static_cast<double>(dropped_));
  settings_.tell({interval->low, interval->high, std::min(left, settings_.time_left())});
}

void Measurement::review() {
  if (warming_up()) {
    review_warm_up();
    return;
  }
  const bool exhausted = settings_.samples || batches_.samples() >= settings_.max_samples;
  shortfall_ = plan_.shortfall();
  if (shortfall_.empty() && !steady_) shortfall_ = "no steady state was found";
  const auto precise = [&](const Mean& mean) { return is_precise(mean); };
  const auto has_tail = [&] {
    return !plan_.headline_tail || percentile(0.99, *plan_.headline_tail).status == Status::converged;
  };
  if (exhausted || (shortfall_.empty() && std::ranges::all_of(plan_.headlines, precise) && has_tail()))
    phase_ = Phase::done;
  tell_of_progress();
  next_review_ = std::min(a_quarter_more(next_review_), settings_.max_samples);
}

void Measurement::give_up(std::string why) {
  phase_ = Phase::done;
  shortfall_ = std::move(why);
}

// The warm-up ends once MSER puts the transient in its first half. All of it is dropped,
// so that every metric has the same window with no samples kept.
void Measurement::review_warm_up() {
  steady_ = std::ranges::all_of(plan_.headlines, [&](const Mean& mean) {
    const Series series = this->series(mean);
    return !series.empty() && 2 * mser_truncation(series) <= series.size();
  });
  if (!steady_ && batches_.samples() < std::max(settings_.max_samples / 2, shortest_run)) {
    next_review_ = a_quarter_more(next_review_);
    return;
  }
  phase_ = Phase::measuring;
  dropped_ = batches_.samples();
  reserved_.clear();
  batches_ = Batches(plan_.columns, 1);
  next_review_ = settings_.samples.value_or(std::min(std::max(shortest_run, dropped_), settings_.max_samples));
}

bool Measurement::is_precise(const Mean& mean) const {
  // A mean of zero may be an event that is yet to be seen.
  return value(mean) != 0 && estimate(mean).status == Status::converged &&
         (plan_.has_many_senders || has_many_uncorrelated_batches(series(mean)));
}

double Measurement::value(const Mean& mean) const {
  const Sum all = sum_of(series(mean));
  return all.weight > 0 ? all.total / all.weight : 0;
}

Estimate Measurement::qualified(Estimate estimate) const {
  if (!shortfall_.empty()) estimate.make_tentative(shortfall_);
  return estimate;
}

Estimate Measurement::estimate(const Mean& mean) const {
  const Series series = this->series(mean);
  if (series.size() < 2 || sum_of(series).weight == 0) return qualified(never_seen());
  const auto [interval, uncorrelated] = batch_means(series, settings_.confidence);
  Estimate result = qualified(judged(interval, series, mean, batches_.samples(), settings_));
  const bool is_headline = std::ranges::find(plan_.headlines, mean) != plan_.headlines.end();
  if (is_headline && !uncorrelated) result.make_tentative("batches are still correlated");
  return result;
}

Estimate Measurement::percentile(Ratio share, std::size_t ranked) const {
  return qualified(percentile_of(histograms_.at(ranked), share, batches_.samples(), settings_));
}

}  // namespace weft
