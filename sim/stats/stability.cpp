#include "sim/stats/stability.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace weft {
namespace {

constexpr double least_births = 20'000;
constexpr double least_births_per_sender = 50;
/// Any queue that starts empty grows steadily for its first few dozen messages.
constexpr double least_holdings = 100;
/// At its very limit, a queue's wait wanders by the root of the time run times the holding time. Among thousands of
/// such queues, none strays this many times as far.
constexpr double beyond_chance = 10;
/// Bursts and large messages fill a stable fabric slowly, and so steadily that it looks like growth. The backlog must
/// then also pass this many times what a queue at its limit wanders by.
constexpr double beyond_filling = 4;
/// A backlog wanders by the root of the births, so an overload of ε shows after this many times 1/ε² of them.
constexpr double births_to_show_overload = 100;
/// In a run of 20 relaxation times, a queue's longest wait is about this many holding times over its idle share.
constexpr double longest_wait_by_idle_share = 4;

// A run shows an overload of ε once it has lasted this many times 1/ε² holding times. Among like senders, one queue's
// wandering evens out in the sum of all, and the run need only outlast the first filling of the queues.
constexpr double holdings_to_resolve = 20;
constexpr double holdings_to_resolve_among_like = 1.8;
/// A wait falls short of its trend by at most this many times its wandering, at 97.5% confidence.
constexpr double lucky_wait = 2;
/// Among many like queues, the longest wait exceeds its trend by no more than this many times.
constexpr double unlucky_wait = 7;

std::string lacking(Seconds length, const TimeScale& scale) {
  if (length >= many_times * scale.length) return "";
  return fmt::format("the run covers {} and needs {}, which is {} times {}", format_quantity(length, Unit::seconds, 3),
                     format_quantity(many_times * scale.length, Unit::seconds, 3), many_times, scale.name);
}

}  // namespace

Stability::Stability(const RunSettings& settings, OfferedLoad offered, SlowestStation measure)
    : precision_(settings.precision),
      offered_(std::move(offered)),
      measure_(std::move(measure)),
      saturated_(offered_.is_overload()) {}

bool Stability::note(const Backlog::Snapshot& now) {
  if (!backlog_.note(now)) return false;
  saturated_ = saturated_ || shows_overload();
  return true;
}

bool Stability::has_enough_births() const {
  return static_cast<double>(backlog_.latest().born) >=
         std::max(least_births, least_births_per_sender * static_cast<double>(offered_.senders));
}

bool Stability::has_filled() const {
  return has_enough_births() && backlog_.latest().time >= many_times * offered_.filling.length;
}

bool Stability::shows_overload() const {
  if ((offered_.is_within_capacity() && !offered_.can_block) || !has_filled()) return false;
  const Backlog::Snapshot& now = backlog_.latest();
  const double least_backlog =
      offered_.dispersion > 1 ? beyond_filling * std::sqrt(offered_.dispersion * static_cast<double>(now.born)) : 0;
  const bool backlog_grows = static_cast<double>(now.born - now.gone) >= least_backlog && backlog_.keeps_growing();
  if (!measure_) return backlog_grows;
  if (!backlog_grows && !backlog_.stays_keep_growing()) return false;

  const Seconds holding = measure_().holding;
  if (now.time < least_holdings * holding) return false;
  // One queue's growth can drown in the total, but the wait of its messages shows it.
  // Where messages take turns, the largest waits for all the others again and again.
  const Seconds wandering = std::sqrt(offered_.dispersion * now.time) * std::sqrt(holding) *
                            std::max(1.0, offered_.largest_over_mean / offered_.dispersion);
  return backlog_grows || now.longest_stay - offered_.filling.length > beyond_chance * wandering;
}

std::string Stability::cause() const {
  if (!offered_.is_overload()) return "";
  return fmt::format("{} is offered {:.4g}% of what it can carry", offered_.busiest, 100 * offered_.load.value);
}

Station Stability::slowest() const {
  Station station = measure_ ? measure_() : offered_.slowest;
  if (const Seconds stay = backlog_.latest().longest_stay; offered_.can_divert && stay > 0) {
    // The routing may keep a channel full and its queue short. It then forgets as a queue with such waits does.
    const Ratio idle = longest_wait_by_idle_share * offered_.dispersion * station.holding / stay;
    station.load = std::clamp(1 - idle, 0.0, station.load);
  }
  return station;
}

TimeScale Stability::relaxation(const Station& station) const {
  return {"the relaxation time of the queue for " + station.name,
          offered_.dispersion * relaxation_time(station.load, station.holding)};
}

TimeScale Stability::longest_time_scale() const {
  TimeScale longest = longer(offered_.filling, relaxation(offered_.slowest));
  if (!offered_.can_block) return longest;
  longest = longer(longest, {"the longest stay of a message", backlog_.latest().longest_stay});
  return longer(longest, relaxation(slowest()));
}

std::string Stability::shortfall(Seconds length) const {
  if (std::string filling = lacking(length, offered_.filling); !filling.empty()) return filling;
  if (!offered_.is_within_capacity()) return offered_.busiest + " is too near to full load to tell if it keeps up";
  if (const Station station = slowest(); station.load > 1 - 1e-9)
    return station.name + " is never idle, so it may be slightly overloaded";
  return lacking(length, longer(longest_time_scale(), offered_.rare_hop));
}

std::string Stability::shortfall_in_filling() const { return lacking(backlog_.latest().time, offered_.filling); }

bool Stability::is_surely_stable() const {
  if (!offered_.is_within_capacity()) return false;
  if (!offered_.can_block) return true;
  // Behind an overload of ε, the last message stays for ε times the length of the run.
  const Backlog::Snapshot& now = backlog_.latest();
  return has_filled() && now.longest_stay - offered_.filling.length <= precision_ / 2 * now.time &&
         now.time >= many_times * longest_time_scale().length;
}

bool Stability::is_too_near_to_tell() const {
  if (!offered_.can_block) return !offered_.is_within_capacity() && !offered_.is_overload();
  const Backlog::Snapshot& now = backlog_.latest();
  const double effort = offered_.dispersion / (precision_ * precision_);
  return has_filled() && static_cast<double>(now.born) >= births_to_show_overload * effort &&
         now.time >= many_times * effort * slowest().holding;
}

// Behind an overload, the oldest message of a queue ages by 1 − limit / load seconds in each second. No order of
// service makes it age less. Among like senders, the share that all of them deliver tells the same with far less noise.
Growth Stability::growth() const {
  Growth found{.has_like_senders = offered_.has_like_senders};
  const Backlog::Snapshot& now = backlog_.latest();
  if (!has_filled()) return found;
  const Station station = measure_();
  if (now.time < least_holdings * station.holding) return found;
  const Ratio wandering = std::sqrt(offered_.dispersion * station.holding / now.time);
  const Ratio ageing = std::max(0.0, now.longest_stay - offered_.filling.length) / now.time;
  const Backlog::Snapshot& halfway = backlog_.halfway();
  found.sustained = 1 - ageing - lucky_wait * wandering;
  found.likely = 1 - (now.longest_stay - halfway.longest_stay) / (now.time - halfway.time);
  found.resolution = std::sqrt(holdings_to_resolve) * wandering;
  if (offered_.has_like_senders) {
    const Interval left = independent_interval(backlog_.late_growth(), 0.95);
    const Ratio by_all = 1 - std::max(0.0, left.high) / station.crossed_by;
    found.sustained = std::min(std::max(found.sustained, by_all), 1 - ageing + unlucky_wait * wandering);
    found.likely = 1 - std::max(0.0, left.value);
    const Ratio by_births = std::sqrt(births_to_show_overload * offered_.dispersion / static_cast<double>(now.born));
    found.resolution = std::clamp(by_births, std::sqrt(holdings_to_resolve_among_like) * wandering, found.resolution);
  }
  found.sustained = std::max(0.0, found.sustained);
  return found;
}

bool Stability::has_resolved_growth() const {
  const Growth found = growth();
  const Ratio overload = 1 - found.likely;
  // A gross overload needs no fine measure, and a slight one needs longer to be sure of.
  if (saturated_) return found.resolution <= std::max(precision_, overload / 4);
  return found.resolution <= (overload > 0.6 * precision_ ? precision_ / 2 : precision_);
}

double Stability::births_to_settle() const {
  return 2 * offered_.births * longer(offered_.filling, relaxation(offered_.slowest)).length;
}

}  // namespace weft
