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
/// A backlog wanders by the root of the births, so an overload of ε shows after this many times 1/ε² of them.
constexpr double births_to_show_overload = 100;
/// In a run of 20 relaxation times, a queue's longest wait is about this many holding times over its idle share.
constexpr double longest_wait_by_idle_share = 4;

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
  const bool backlog_grows = backlog_.keeps_growing();
  if (!measure_) return backlog_grows;
  if (!backlog_grows && !backlog_.stays_keep_growing()) return false;

  const Backlog::Snapshot& now = backlog_.latest();
  const Seconds holding = measure_().holding;
  if (now.time < least_holdings * holding) return false;
  // One queue's growth can drown in the total, but the wait of its messages shows it.
  const Seconds wandering = std::sqrt(offered_.dispersion * now.time) * std::sqrt(holding);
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

double Stability::births_to_settle() const {
  return 2 * offered_.births * longer(offered_.filling, relaxation(offered_.slowest)).length;
}

}  // namespace weft
