#include "sim/stats/open_loop.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace weft {
namespace {

// In messages, per message of the crowd.
constexpr double warm_up_factor = 5;
constexpr double filling_factor = 50;
constexpr double backlog_factor = 24;

constexpr double least_filling = 20'000;
constexpr double least_backlog_limit = 400'000;
/// A message that this many younger ones have overtaken is stuck behind an overload.
constexpr MessageId most_overtakers = MessageId{1} << 22U;
constexpr std::size_t least_stocktaking_gap = 32;

Measurement::Plan widened(Measurement::Plan plan, double crowd) {
  plan.columns += 3;
  plan.least_warm_up = static_cast<std::uint64_t>(warm_up_factor * crowd);
  return plan;
}

}  // namespace

OpenLoop::OpenLoop(const RunSettings& settings, Measurement::Plan plan, std::size_t senders, double crowd)
    : settings_(settings),
      width_(plan.columns + 3),
      measurement_(settings, widened(std::move(plan), crowd)),
      backlog_(static_cast<std::uint64_t>(std::max(least_filling, filling_factor * crowd))),
      senders_(static_cast<double>(senders)),
      largest_backlog_(static_cast<std::uint64_t>(least_backlog_limit + backlog_factor * crowd)),
      rows_((mask_ + 1) * width_) {}

MessageId OpenLoop::begin(Seconds gap_before) {
  const MessageId id = now_.born++;
  now_.time += gap_before;
  if (id - oldest_ > mask_ && !saturated_) widen();
  const auto row = sample(id);
  std::ranges::fill(row, 0);
  row[gap()] = gap_before;
  if (id >= next_stocktaking_) {
    const std::uint64_t gone_before = now_.gone;
    take_stock();
    row[departures()] = static_cast<double>(now_.gone - gone_before);
  }
  return id;
}

void OpenLoop::end(MessageId id, Seconds remaining) {
  leaving_.push_back(now_.time + remaining);
  if (saturated_) return;
  sample(id)[ended()] = 1;
  for (; oldest_ < now_.born && sample(oldest_)[ended()] != 0; ++oldest_) measurement_.add(sample(oldest_));
}

void OpenLoop::widen() {
  if (mask_ + 1 >= most_overtakers) {
    saturated_ = true;
    return;
  }
  // With two copies of the ring, every row stands where the wider mask looks for it.
  const auto half = static_cast<std::ptrdiff_t>(rows_.size());
  rows_.resize(2 * rows_.size());
  std::copy_n(rows_.begin(), half, rows_.begin() + half);
  mask_ = 2 * mask_ + 1;
}

void OpenLoop::take_stock() {
  now_.gone += std::erase_if(leaving_, [&](Seconds time) { return time <= now_.time; });
  next_stocktaking_ = now_.born + std::max(least_stocktaking_gap, leaving_.size() / 16);
  if (in_system() > largest_backlog_) saturated_ = concluded_ = true;
  if (!backlog_.note(now_) || concluded_) return;
  saturated_ = saturated_ || backlog_.keeps_growing();
  // A saturated run goes on for its throughput alone.
  if (saturated_) {
    const Estimate throughput = late_rate(&Backlog::Snapshot::gone);
    concluded_ = now_.born >= settings_.samples.value_or(settings_.max_samples) ||
                 (throughput.interval && throughput.status == Status::converged);
  }
}

Estimate OpenLoop::estimate(const Mean& mean) const {
  return saturated_ ? Estimate{Status::saturated, now_.born} : measurement_.estimate(mean);
}

Estimate OpenLoop::percentile(Ratio share) const {
  return saturated_ ? Estimate{Status::saturated, now_.born} : measurement_.percentile(share);
}

void OpenLoop::add_terms(Estimates& estimates, const std::vector<std::pair<std::string, Column>>& terms) const {
  if (saturated_) return;
  for (const auto& [name, column] : terms) estimates.details.push_back(term(name, measurement_.value({column})));
}

Estimate OpenLoop::late_rate(std::uint64_t Backlog::Snapshot::* counter) const {
  const Series series = backlog_.late_rate(counter);
  if (sum_of(series).total == 0) return {Status::imprecise, 0, {}, "too far past saturation to measure"};
  return judged(independent_interval(series, settings_.confidence), now_.born, settings_);
}

Estimate OpenLoop::per_sender(Estimate rate) const {
  if (saturated_) rate.status = Status::saturated;
  return scaled(rate, 1 / senders_);
}

Estimates OpenLoop::flow(std::uint64_t travelling, std::uint64_t lost) const {
  const std::uint64_t in_flight = travelling + leaving_.size();
  if (now_.born != now_.gone + in_flight)
    throw std::logic_error(
        fmt::format("{} messages were born, but {} have left and {} are in flight", now_.born, now_.gone, in_flight));
  const std::uint64_t lost_and_gone = std::min(lost, now_.gone);
  Estimates result;
  result.metrics["offered_rate"] =
      per_sender(saturated_ ? late_rate(&Backlog::Snapshot::born) : measurement_.estimate({ended(), gap()}));
  result.metrics["throughput"] =
      per_sender(saturated_ ? late_rate(&Backlog::Snapshot::gone) : measurement_.estimate({departures(), gap()}));
  for (const auto& [item, count] : {std::pair{"born", now_.born},
                                    {"delivered", now_.gone - lost_and_gone},
                                    {"lost", lost_and_gone},
                                    {"in flight", in_flight}})
    result.details.push_back({tables::messages, item, "count", Unit::none, static_cast<double>(count)});
  if (!saturated_) result.details.push_back(measurement_.warm_up());
  return result;
}

}  // namespace weft
