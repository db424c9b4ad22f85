#include "study/search/limit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "study/search/by_growth.hpp"
#include "study/search/crossing.hpp"
#include "study/search/peak.hpp"

namespace weft {
namespace {

/// This close to its limit, a stable system's backlog may seem to keep growing.
constexpr Ratio false_alarm_margin = 0.005;
constexpr Ratio rounding = 2e-9;
/// A model that refuses a point is treated as a simulation in which a metric of this name has failed.
constexpr const char* refusal_metric = "refusal";
constexpr const char* falls_apart = "the fabric falls apart";

/// The highest load that a simulation found offered to any channel.
std::optional<Interval> offered_load(const Estimates& estimates) {
  std::vector<double> rows;
  for (const Detail& row : estimates.details)
    if (row.table == tables::offered) rows.push_back(row.value);
  return rows.size() == 3 ? std::optional(Interval{rows[0], rows[1], rows[2]}) : std::nullopt;
}

std::uint64_t samples_of(const Estimates& estimates) {
  std::uint64_t most = 0;
  for (const auto& [name, estimate] : estimates.metrics) most = std::max(most, estimate.samples);
  return most;
}

const Estimate* first_with(const Estimates& estimates, std::initializer_list<Status> statuses) {
  for (const auto& [name, estimate] : estimates.metrics)
    if (std::ranges::find(statuses, estimate.status) != statuses.end()) return &estimate;
  return nullptr;
}

class LimitSearch {
 public:
  LimitSearch(const Goal& goal, const Values& start, const Evaluator& evaluate, Ratio precision,
              const SearchHooks& hooks)
      : goal_(&goal), start_(&start), evaluate_(&evaluate), precision_(precision), hooks_(&hooks) {}

  Estimates find() {
    if (const auto found = search_by_growth()) return marked_if_out_of_time(outcome_of(*found, found->bracket.value()));
    return marked_if_out_of_time(search_by_sides());
  }

 private:
  Estimates search_by_sides() {
    const SearchHooks& hooks = *hooks_;
    const Parameter& along = *goal_->along;
    // More open requests never make a time shorter.
    const bool only_rises = goal_->until ? &along == goal_->load && along.kind == Kind::integer &&
                                               goal_->until->metric.unit == Unit::seconds
                                         : &along == goal_->load || along.is_share_or_count;
    SearchSpace space{std::get<double>(start_->at(along.key)), along.range, along.kind == Kind::integer, precision_,
                      only_rises};
    if (hooks.admits) space.admits = [&](double value) { return hooks.admits(at(value)); };
    const auto height_at = [&](double value) {
      return is_out_of_time() ? std::nullopt : interval_of(ask(value, {precision_}), goal_->system->limit.metric);
    };
    const auto side_at = [&](double value) { return is_out_of_time() ? Side::undecided : side_of(value); };
    const auto progress = [&](const SearchResult& so_far) { tell(bracket_of(so_far), infinity); };
    const SearchResult found = goal_->is_peak() ? find_peak(space, height_at) : find_crossing(space, side_at, progress);
    if (!answered_) return {{{limit_metric, {.note = refusal_.empty() ? "it gives no value to search on" : refusal_}}}};
    if (!found.bracket) return {{{limit_metric, {Status::imprecise, samples_, {}, no_limit(found)}}}};
    if (goal_->until && found.past && is_apart(*found.past))
      return {{{limit_metric,
                {Status::imprecise,
                 samples_,
                 {},
                 "no limit in the range: the target is met throughout, but " + where_apart(found)}}}};
    return outcome_of(found, bracket_of(found));
  }

  /// Nothing unless this is a simulation's search for the highest stable load, and messages can block.
  std::optional<SearchResult> search_by_growth() {
    if (!hooks_->measure_growth || !goal_->is_stability() || goal_->along != goal_->load) return {};
    const double start = std::get<double>(start_->at(goal_->along->key));
    const auto counted = probe_growth({start}, infinity).front().growth;
    const auto most = capacity();
    if (!Growth::among(seen_.at(start).details) || !most || most->low > goal_->along->range.high) return {};
    const double highest = std::min(most->high, goal_->along->range.high);
    tell({.high = highest}, infinity);
    Stopwatch round;
    const auto go_on = [&](const SearchResult& so_far, double work_left) {
      tell(so_far.bracket.value(), work_left * std::exchange(round, {}).elapsed());
      return !is_out_of_time();
    };
    return find_by_growth(
        {highest, precision_, counted.has_like_senders,
         [&](const std::vector<double>& loads, Ratio resolution) { return probe_growth(loads, resolution); }, go_on});
  }

  std::vector<GrowthReading> probe_growth(const std::vector<double>& loads, Ratio resolution) {
    std::vector<Values> points;
    for (const double load : loads) points.push_back(at(load));
    std::vector<GrowthReading> readings;
    for (Estimates& found : hooks_->measure_growth(points, resolution)) {
      const double load = loads[readings.size()];
      samples_ += samples_of(found);
      readings.push_back({load, first_with(found, {Status::saturated, Status::deadlocked}) != nullptr,
                          Growth::among(found.details).value_or(Growth{})});
      seen_[load] = std::move(found);
    }
    return readings;
  }

  [[nodiscard]] bool is_out_of_time() const {
    return hooks_->settings != nullptr && hooks_->settings->is_out_of_time();
  }

  void tell(const Bracket& bracket, Seconds time_left) const {
    if (hooks_->progress)
      hooks_->progress(open(bracket, "the search was interrupted; to close it, run the command again"));
    if (const RunSettings* settings = hooks_->settings; settings != nullptr && settings->tell)
      settings->tell(
          {bracket.low.value_or(0), bracket.high.value_or(infinity), std::min(time_left, settings->time_left())});
  }

  [[nodiscard]] Estimates marked_if_out_of_time(Estimates found) const {
    Estimate& limit = found.metrics.at(limit_metric);
    if (!is_out_of_time() || limit.status == Status::converged || is_open(limit)) return found;
    limit.status = Status::imprecise;
    limit.note = limit.interval && !limit.note.empty() ? limit.note + "; " + out_of_time_note : out_of_time_note;
    return found;
  }

  [[nodiscard]] Estimates outcome_of(const SearchResult& found, const Bracket& bracket) const {
    if (!found.within || !found.past || bracket.is_open(precision_)) return open(bracket, why_open(bracket));
    return closed(found, bracket);
  }

  [[nodiscard]] bool is_apart(double value) const {
    return std::ranges::any_of(seen_.at(value).metrics,
                               [](const auto& entry) { return entry.second.note == falls_apart; });
  }

  [[nodiscard]] std::string where_apart(const SearchResult& found) const {
    return fmt::format("at {} {}", format_quantity(*found.past, goal_->along->unit), falls_apart);
  }

  [[nodiscard]] Estimates open(const Bracket& bracket, const std::string& why) const {
    const Parameter& along = *goal_->along;
    const std::string place = bracket.has_an_end() ? bracket.in_words(along.unit) : "not known";
    const std::string note = fmt::format("{}the limit is {}, as {}", open_mark, place, why);
    return {{{limit_metric, {Status::imprecise, samples_, {}, note}}}, bracket.details(along.key, along.unit)};
  }

  [[nodiscard]] std::string why_open(const Bracket& bracket) const {
    if (is_out_of_time()) return out_of_time_note;
    std::uint64_t longest = 0;
    for (const auto& [value, estimates] : seen_) {
      if (!bracket.contains(value)) continue;
      if (const Estimate* failed = first_with(estimates, {Status::failed}))
        return fmt::format("nothing is known at {}: {}", format_quantity(value, goal_->along->unit), failed->note);
      longest = std::max(longest, samples_of(estimates));
    }
    if (longest == 0) return "the values there cannot be told apart, or cannot be tried";
    return fmt::format(
        "runs of up to {} samples could tell no more; to close it, raise run.max_samples or, if they stopped short of "
        "that, lower run.precision",
        longest);
  }

  [[nodiscard]] Estimates closed(const SearchResult& found, const Bracket& bracket) const {
    Interval limit{found.value, bracket.low.value(), bracket.high.value()};
    const bool counted = comes_from_counting(found);
    if (counted && goal_->along->kind != Kind::integer) limit.value = at_full_load(found);
    if (!limit.contains(limit.value)) limit.value = (limit.low + limit.high) / 2;
    std::vector<std::string> notes;
    if (counted) notes.push_back(counted_mark + std::string("the offered load sets this limit, with no message moved"));
    if (is_apart(*found.past)) notes.push_back(where_apart(found));
    const Status status =
        limit.half_width() <= precision_ * (limit.low + limit.high) / 2 ? Status::converged : Status::imprecise;
    return {{{limit_metric, {status, samples_, limit, fmt::format("{}", fmt::join(notes, "; ")), false, counted}}},
            is_apart(*found.past) ? std::vector<Detail>() : bottleneck(found)};
  }

  /// Where the offered load reaches 1, along the load or else by a straight line between the ends.
  [[nodiscard]] double at_full_load(const SearchResult& found) const {
    if (const auto most = capacity()) return most->value;
    const auto within = offered_load(seen_.at(found.within.value()));
    const auto past = offered_load(seen_.at(found.past.value()));
    if (!within || !past) return found.value;
    return std::lerp(*found.within, *found.past, (1 - within->value) / (past->value - within->value));
  }

  /// Whether a simulation told the side of both ends without moving a message.
  [[nodiscard]] bool comes_from_counting(const SearchResult& found) const {
    return goal_->is_stability() && found.within && found.past && offered_load(seen_.at(*found.within)) &&
           samples_of(seen_.at(*found.within)) == 0 && samples_of(seen_.at(*found.past)) == 0;
  }

  /// The load at which the busiest channel is offered all that it can carry, by the probe that counted most closely.
  [[nodiscard]] std::optional<Interval> capacity() const {
    std::optional<Interval> best;
    for (const auto& [value, estimates] : seen_) {
      const auto load = offered_load(estimates);
      if (!load || load->low == 0 || goal_->along != goal_->load || !goal_->is_stability()) continue;
      const Interval found{value / load->value, value / load->high * (1 - rounding),
                           value / load->low * (1 + rounding)};
      if (!best || found.half_width() < best->half_width()) best = found;
    }
    return best;
  }

  /// The probes' bracket, with what else a simulation knows of its stability.
  [[nodiscard]] Bracket bracket_of(const SearchResult& found) const {
    Bracket bracket = found.bracket.value_or(Bracket{});
    const auto most = capacity();
    if (most && comes_from_counting(found)) return {most->low, most->high};
    if (goal_->is_stability() && goal_->along->kind != Kind::integer && found.past &&
        samples_of(seen_.at(*found.past)) > 0) {
      if (bracket.high == found.past)
        bracket.high = std::min(goal_->along->range.high, *found.past * (1 + false_alarm_margin));
      else if (bracket.low == found.past)
        bracket.low = *found.past * (1 - false_alarm_margin);
    }
    if (most) bracket.high = std::clamp(most->high, bracket.low.value_or(0), bracket.high.value_or(infinity));
    return bracket;
  }

  [[nodiscard]] Values at(double value) const {
    Values values = *start_;
    values[goal_->along->key] = value;
    return values;
  }

  const Estimates& ask(double value, Probe probe) {
    seen_[value] = (*evaluate_)(at(value), probe);
    const Estimates& estimates = seen_[value];
    if (const Estimate* failed = first_with(estimates, {Status::failed})) refusal_ = failed->note;
    samples_ += samples_of(estimates);
    return estimates;
  }

  std::optional<Interval> interval_of(const Estimates& estimates, const std::string& metric) {
    const auto found = estimates.metrics.find(metric);
    if (found == estimates.metrics.end()) {
      if (refusal_.empty()) refusal_ = "it does not give " + metric;
      return {};
    }
    if (!found->second.interval && !is_stuck(found->second.status)) return {};
    answered_ = true;
    return found->second.interval.value_or(Interval{infinity, infinity, infinity});
  }

  [[nodiscard]] bool is_decided(const Estimates& estimates) const {
    return std::ranges::none_of(goal_->system->metrics, [&](const Metric& metric) {
      const auto found = estimates.metrics.find(metric.name);
      return metric.headline && found != estimates.metrics.end() && found->second.status == Status::imprecise;
    });
  }

  std::optional<Side> side_of(double value) {
    if (goal_->until)
      return side_of(value, goal_->until->metric.name, goal_->until->value, goal_->until->metric.more_is_better);
    const Limit& limit = goal_->system->limit;
    if (limit.kind == Limit::Kind::halving) {
      Values unloaded = at(value);
      unloaded[goal_->load->key] = goal_->load->range.low;
      if (!unloaded_value_ || goal_->along != goal_->load)
        unloaded_value_ = interval_of((*evaluate_)(unloaded, {4 * precision_}), limit.metric);
      return unloaded_value_ ? side_of(value, limit.metric, unloaded_value_->value / 2, true) : std::nullopt;
    }
    const Estimates& estimates = ask(value, {.precision = precision_, .stability_only = true});
    if (estimates.metrics.empty() || first_with(estimates, {Status::failed}) != nullptr) return {};
    answered_ = true;
    if (first_with(estimates, {Status::saturated, Status::deadlocked}) != nullptr) return Side::past;
    return is_decided(estimates) ? Side::within : Side::undecided;
  }

  /// Asks for more precision only while the target lies inside the interval.
  std::optional<Side> side_of(double value, const std::string& metric, double target, bool more_is_better) {
    for (const double factor : {8.0, 2.0, 0.5}) {
      const Estimates& estimates = ask(value, {std::min(0.5, factor * precision_)});
      const auto interval = interval_of(estimates, metric);
      if (!interval) return {};
      // Asking again would only repeat a run that used up its samples.
      if (is_too_short(*goal_->system, estimates)) break;
      const bool is_past = more_is_better ? interval->value < target : interval->value > target;
      if (interval->low == interval->high || !interval->contains(target)) return is_past ? Side::past : Side::within;
    }
    return Side::undecided;
  }

  [[nodiscard]] std::string no_limit(const SearchResult& found) const {
    const Parameter& along = *goal_->along;
    const std::string range = fmt::format("{} from {} to {}", along.key, format_quantity(found.lowest, along.unit),
                                          format_quantity(found.highest, along.unit));
    const bool all_past = !found.within;
    const Limit& limit = goal_->system->limit;
    if (goal_->until)
      return fmt::format("no limit in the range: the target is {} for {}", all_past ? "never met" : "met throughout",
                         range);
    if (limit.kind == Limit::Kind::peak)
      return fmt::format("no limit in the range: {} {} for {}", limit.metric, all_past ? "only falls" : "does not fall",
                         range);
    if (limit.kind == Limit::Kind::halving)
      return fmt::format("no limit in the range: {} stays {} half for {}", limit.metric, all_past ? "under" : "above",
                         range);
    return fmt::format("{} for {}", all_past ? "saturated throughout" : "no limit in the range: stable", range);
  }

  /// The busiest resource at the limit, or else the largest term, or else the metric that runs away.
  [[nodiscard]] std::vector<Detail> bottleneck(const SearchResult& found) const {
    for (const char* table : {tables::bottleneck, tables::terms}) {
      for (const double value : {found.past.value(), found.within.value()}) {
        std::vector<Detail> rows;
        std::ranges::copy_if(seen_.at(value).details, std::back_inserter(rows),
                             [&](const Detail& row) { return row.table == table; });
        if (!rows.empty()) return {with_bottleneck(rows).back()};
      }
    }
    for (const auto& [name, estimate] : seen_.at(found.past.value()).metrics)
      if (is_stuck(estimate.status)) return {{tables::bottleneck, name, "utilisation", Unit::ratio, 1}};
    return {};
  }

  const Goal* goal_;
  const Values* start_;
  const Evaluator* evaluate_;
  Ratio precision_;
  const SearchHooks* hooks_;
  std::map<double, Estimates> seen_;
  std::optional<Interval> unloaded_value_;
  std::uint64_t samples_ = 0;
  bool answered_ = false;
  std::string refusal_;
};

}  // namespace

std::string Goal::in_words() const {
  if (until)
    return fmt::format("{} at which {} reaches {}", along->key, until->metric.name,
                       format_quantity(until->value, until->metric.unit));
  switch (system->limit.kind) {
    case Limit::Kind::halving:
      return fmt::format("{} at which {} has fallen to half", along->key, system->limit.metric);
    case Limit::Kind::peak: return fmt::format("{} past which {} falls", along->key, system->limit.metric);
    case Limit::Kind::saturation:
    case Limit::Kind::none: break;
  }
  return fmt::format("last stable {}", along->key);
}

Estimates as_estimates(const Prediction& prediction) {
  Estimates result{{}, prediction.details};
  if (!prediction.refusal.empty())
    result.metrics[refusal_metric] = {.status = Status::failed, .note = prediction.refusal};
  for (const auto& [metric, value] : prediction.metrics)
    result.metrics[metric] =
        std::isinf(value) ? Estimate{Status::saturated} : Estimate{Status::exact, 0, Interval::around(value, 0)};
  return result;
}

Estimates fallen_apart(const Description& system) {
  Estimates result;
  for (const Metric& metric : system.metrics)
    result.metrics[metric.name] = {.status = Status::saturated, .note = falls_apart};
  return result;
}

bool is_too_short(const Description& system, const Estimates& estimates) {
  return std::ranges::any_of(system.metrics, [&](const Metric& metric) {
    const auto found = estimates.metrics.find(metric.name);
    return metric.headline && found != estimates.metrics.end() && found->second.is_tentative;
  });
}

Estimates find_limit(const Goal& goal, const Values& start, const Evaluator& evaluate, Ratio precision,
                     const SearchHooks& hooks) {
  return LimitSearch(goal, start, evaluate, precision, hooks).find();
}

}  // namespace weft
