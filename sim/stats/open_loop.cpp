#include "sim/stats/open_loop.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace weft {
namespace {

constexpr double warm_up_per_sender = 5;
/// What a saturated run may pile up while its throughput is measured, beyond what fills its pipes.
constexpr double least_backlog_limit = 400'000;
constexpr double backlog_per_sender = 24;
constexpr double least_costly_backlog_limit = 2000;
constexpr double costly_backlog_per_sender = 4;
/// Bounds the memory: no run has more messages under way.
constexpr MessageId most_kept = MessageId{1} << 22U;
/// The ring grows past this only while many of its messages are under way. Otherwise the few old ones leave it.
constexpr MessageId usual_ring = MessageId{1} << 18U;
constexpr std::size_t least_stocktaking_gap = 32;

}  // namespace

OpenLoop::OpenLoop(const RunSettings& settings, Measurement::Plan plan, OfferedLoad offered,
                   Stability::SlowestStation measure)
    : settings_(settings),
      width_(plan.columns + 3),
      stability_(settings, std::move(offered), std::move(measure)),
      measurement_(settings, completed(std::move(plan))),
      rows_((mask_ + 1) * width_) {
  if (settings.stability_only) review_stability();
}

Measurement::Plan OpenLoop::completed(Measurement::Plan plan) const {
  plan.columns = width_;
  const double settling = std::min(stability_.births_to_settle(), static_cast<double>(budget()) / 2);
  plan.least_warm_up =
      static_cast<std::uint64_t>(std::max(settling, warm_up_per_sender * static_cast<double>(offered().senders)));
  plan.shortfall = [this] {
    return stability_.shortfall(measurement_.value({gap()}) * static_cast<double>(measurement_.samples()));
  };
  return plan;
}

MessageId OpenLoop::begin(Seconds gap_before) {
  const MessageId id = now_.born++;
  now_.time += gap_before;
  if (id - oldest_ > mask_ && follows_messages()) make_room();
  const auto fresh = row(id);
  std::ranges::fill(fresh, 0);
  fresh[gap()] = gap_before;
  if (id >= next_stocktaking_) {
    const std::uint64_t gone_before = now_.gone;
    take_stock();
    fresh[departures()] = static_cast<double>(now_.gone - gone_before);
  }
  return id;
}

void OpenLoop::end(MessageId id, Seconds remaining) {
  leaving_.push_back(now_.time + remaining);
  if (!follows_messages() || concluded_) return;
  now_.longest_stay = std::max(now_.longest_stay, remaining);
  sample(id)[ended()] = 1;
  if (id >= oldest_) return pass_on_ended(now_.born);
  const Straggler& straggler = stragglers_.at(id);
  if (has_means()) measurement_.complete(straggler.place, straggler.sample);
  stragglers_.erase(id);
}

std::span<double> OpenLoop::straggler_row(MessageId id) { return stragglers_.at(id).sample; }

void OpenLoop::pass_on_ended(MessageId end) {
  for (; oldest_ < end && row(oldest_)[ended()] != 0; ++oldest_) {
    before_oldest_ += row(oldest_)[gap()];
    if (has_means()) measurement_.add(row(oldest_));
  }
}

void OpenLoop::make_room() {
  if (mask_ + 1 >= std::min(most_kept, std::max(usual_ring, 8 * in_system()))) {
    const auto oldest = row(oldest_);
    before_oldest_ += oldest[gap()];
    stragglers_[oldest_++] = {{oldest.begin(), oldest.end()}, before_oldest_, has_means() ? measurement_.reserve() : 0};
    // The newborn has no row yet.
    return pass_on_ended(now_.born - 1);
  }
  // With two copies of the ring, every row stands where the wider mask looks for it.
  const auto half = static_cast<std::ptrdiff_t>(rows_.size());
  rows_.resize(2 * rows_.size());
  std::copy_n(rows_.begin(), half, rows_.begin() + half);
  mask_ = 2 * mask_ + 1;
}

void OpenLoop::take_stock() {
  now_.gone += std::erase_if(leaving_, [&](Seconds time) { return time <= now_.time; });
  next_stocktaking_ = now_.born + std::max(least_stocktaking_gap, leaving_.size() / 4);
  if (follows_messages() && (oldest_ + 1 < now_.born || !stragglers_.empty())) {
    const Seconds birth =
        stragglers_.empty() ? before_oldest_ + row(oldest_)[gap()] : stragglers_.begin()->second.birth;
    now_.longest_stay = std::max(now_.longest_stay, now_.time - birth);
  }
  if (settings_.is_out_of_time()) {
    measurement_.check_time();
    concluded_ = true;
  }

  if (stability_.note(now_)) {
    if (settings_.stability_only)
      review_stability();
    else if (stability_.saturated())
      concluded_ = concluded_ || has_throughput();
  }
  if (in_system() > most_kept) {
    measurement_.give_up(fmt::format("more than {} messages were under way at once", most_kept));
    concluded_ = true;
  }
}

void OpenLoop::review_stability() {
  if (settings_.measures_growth && stability_.can_measure_growth()) {
    concluded_ = concluded_ || offered().is_overload() || now_.born >= budget() || stability_.has_resolved_growth() ||
                 (stability_.saturated() && has_too_large_a_backlog());
    return;
  }
  is_stable_ = !stability_.saturated() && stability_.is_surely_stable();
  concluded_ =
      concluded_ || is_stable_ || stability_.saturated() || stability_.is_too_near_to_tell() || now_.born >= budget();
}

bool OpenLoop::has_too_large_a_backlog() const {
  const OfferedLoad& load = offered();
  const double in_pipes = many_times * load.filling.length * load.births / std::max(1.0, load.load.value);
  const auto senders = static_cast<double>(load.senders);
  const double backlog_limit = load.slows_with_backlog
                                   ? least_costly_backlog_limit + costly_backlog_per_sender * senders
                                   : least_backlog_limit + backlog_per_sender * senders + in_pipes;
  return static_cast<double>(in_system()) > backlog_limit;
}

bool OpenLoop::has_throughput() const {
  if (has_too_large_a_backlog()) return true;
  if (!stability_.has_enough_births()) return false;
  return now_.born >= budget() || late_rate(&Backlog::Snapshot::gone).status == Status::converged;
}

Estimate OpenLoop::status_alone() const {
  if (stability_.saturated()) return {Status::saturated, now_.born, {}, stability_.cause()};
  return {is_stable_ ? Status::converged : Status::imprecise, now_.born};
}

Estimate OpenLoop::estimate(const Mean& mean) const {
  return has_means() ? measurement_.estimate(mean) : status_alone();
}

Estimate OpenLoop::percentile(Ratio share, std::size_t ranked) const {
  return has_means() ? measurement_.percentile(share, ranked) : status_alone();
}

void OpenLoop::add_terms(Estimates& estimates, const std::vector<std::pair<std::string, Column>>& terms) const {
  if (!has_means()) return;
  for (const auto& [name, column] : terms) estimates.details.push_back(term(name, measurement_.value({column})));
}

Estimate OpenLoop::late_rate(std::uint64_t Backlog::Snapshot::* counter) const {
  const Series series = stability_.backlog().late_rate(counter);
  if (series.size() < 2 || sum_of(series).total == 0)
    return {Status::imprecise, 0, {}, "too far past saturation to measure"};
  Estimate result = judged(independent_interval(series, settings_.confidence), now_.born, settings_);
  if (const std::string lack = stability_.shortfall_in_filling(); !lack.empty()) result.make_tentative(lack);
  return result;
}

Estimate OpenLoop::per_sender(const Estimate& rate) const {
  Estimate result = scaled(rate, 1 / static_cast<double>(offered().senders));
  if (stability_.saturated()) result.status = Status::saturated;
  return result;
}

Estimates OpenLoop::flow(std::uint64_t travelling, std::uint64_t lost) const {
  const std::uint64_t in_flight = travelling + leaving_.size();
  if (now_.born != now_.gone + in_flight)
    throw std::logic_error(
        fmt::format("{} messages were born, but {} have left and {} are in flight", now_.born, now_.gone, in_flight));

  const bool saturated = stability_.saturated();
  Estimates result{.details = offered().details()};
  result.metrics["offered_rate"] = saturated ? per_sender(late_rate(&Backlog::Snapshot::born)) : rate(ended());
  result.metrics["throughput"] = saturated ? per_sender(late_rate(&Backlog::Snapshot::gone)) : rate(departures());
  const std::uint64_t lost_and_gone = std::min(lost, now_.gone);
  for (const auto& [item, count] : {std::pair{"born", now_.born},
                                    {"delivered", now_.gone - lost_and_gone},
                                    {"lost", lost_and_gone},
                                    {"in flight", in_flight}})
    result.details.push_back({tables::messages, item, "count", Unit::none, static_cast<double>(count)});
  if (has_means()) result.details.push_back(measurement_.warm_up());
  if (settings_.measures_growth && stability_.can_measure_growth())
    std::ranges::copy(stability_.growth().details(), std::back_inserter(result.details));
  return result;
}

}  // namespace weft
