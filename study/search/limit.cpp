#include "study/search/limit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>

#include "study/search/crossing.hpp"
#include "study/search/peak.hpp"

namespace weft {
namespace {

/// This close to its limit, a stable system's backlog may seem to keep growing.
constexpr Ratio false_alarm_margin = 0.005;
constexpr Ratio rounding = 2e-9;
/// A model that refuses a point is treated as a simulation in which a metric of this name has failed.
constexpr const char* refusal_metric = "refusal";

/// The highest load that a simulation found offered to any channel.
std::optional<Interval> offered_load(const Estimates& estimates) {
  std::vector<double> rows;
  for (const Detail& row : estimates.details)
    if (row.table == tables::offered) rows.push_back(row.value);
  return rows.size() == 3 ? std::optional(Interval{rows[0], rows[1], rows[2]}) : std::nullopt;
}

/// Whether the offered load alone told on which side a point lies, so that no message had to be simulated.
bool needed_no_run(const Estimates& estimates) {
  return offered_load(estimates) && estimates.metrics.begin()->second.samples == 0;
}

const Estimate* first_with(const Estimates& estimates, std::initializer_list<Status> statuses) {
  for (const auto& [name, estimate] : estimates.metrics)
    if (std::ranges::find(statuses, estimate.status) != statuses.end()) return &estimate;
  return nullptr;
}

class LimitSearch {
 public:
  LimitSearch(const Goal& goal, const Values& start, const Evaluator& evaluate, Ratio precision)
      : goal_(&goal), start_(&start), evaluate_(&evaluate), precision_(precision) {}

  Estimates find(const std::function<bool(const Values&)>& admits) {
    const Parameter& along = *goal_->along;
    const Limit::Kind kind = goal_->system->limit.kind;
    const auto* given = std::get_if<double>(&start_->at(along.key));
    SearchSpace space{given != nullptr ? *given : std::clamp(1.0, along.range.low, along.range.high), along.range,
                      along.kind == Kind::integer, precision_, &along == goal_->load && !goal_->until};
    if (admits) space.admits = [&](double value) { return admits(at(value)); };
    const auto height_at = [&](double value) {
      return interval_of(ask(value, {precision_}), goal_->system->limit.metric);
    };
    const auto side_at = [&](double value) { return side_of(value); };
    SearchResult found = goal_->is_peak() ? find_peak(space, height_at) : find_crossing(space, side_at);
    if (!answered_) return {{{limit_metric, {.note = refusal_.empty() ? "it gives no value to search on" : refusal_}}}};
    if (!found.limit) return {{{limit_metric, {Status::imprecise, samples_, {}, no_limit(found)}}}};

    if (!goal_->until && kind == Limit::Kind::saturation && !space.is_integer && offered_load(seen_.at(found.within)))
      found.limit = saturation_limit(found);
    const Status status =
        found.limit->half_width() <= 2 * precision_ * found.limit->value ? Status::converged : Status::imprecise;
    return {{{limit_metric, {status, samples_, found.limit}}}, bottleneck(found)};
  }

 private:
  /// The load at which the busiest channel is offered all that it can carry, by the probe that counted most closely.
  [[nodiscard]] std::optional<Interval> capacity() const {
    std::optional<Interval> best;
    for (const auto& [value, estimates] : seen_) {
      const auto load = offered_load(estimates);
      if (!load || load->low == 0 || goal_->along != goal_->load) continue;
      const Interval found{value / load->value, value / load->high * (1 - rounding),
                           value / load->low * (1 + rounding)};
      if (!best || found.half_width() < best->half_width()) best = found;
    }
    return best;
  }

  /// The limit of a simulated system's stability, from the bracket round it.
  [[nodiscard]] Interval saturation_limit(const SearchResult& found) const {
    Interval limit = *found.limit;
    const auto most = capacity();
    if (needed_no_run(seen_.at(found.within)) && needed_no_run(seen_.at(found.past)) && most) return *most;
    if (!needed_no_run(seen_.at(found.past))) {
      if (found.within < found.past)
        limit.high = std::min(goal_->along->range.high, limit.high * (1 + false_alarm_margin));
      else
        limit.low *= 1 - false_alarm_margin;
    }
    if (most) limit.high = std::clamp(most->high, limit.low, limit.high);
    if (!is_decided(seen_.at(found.within)) || limit.value > limit.high) limit.value = (limit.low + limit.high) / 2;
    return limit;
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
    if (!estimates.metrics.empty()) samples_ += estimates.metrics.begin()->second.samples;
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
    const bool is_past = first_with(estimates, {Status::saturated, Status::deadlocked}) != nullptr;
    return Side{is_past, is_past || is_decided(estimates)};
  }

  /// Asks for more precision only while the target lies inside the interval.
  std::optional<Side> side_of(double value, const std::string& metric, double target, bool more_is_better) {
    std::optional<Side> side;
    for (const double factor : {8.0, 2.0, 0.5}) {
      const Estimates& estimates = ask(value, {std::min(0.5, factor * precision_)});
      const auto interval = interval_of(estimates, metric);
      if (!interval) return {};
      side = {more_is_better ? interval->value < target : interval->value > target,
              interval->low == interval->high || !interval->contains(target)};
      // Asking again would only repeat a run that used up its samples.
      if (is_too_short(*goal_->system, estimates)) return Side{side->is_past, false};
      if (side->is_sure) break;
    }
    return side;
  }

  [[nodiscard]] std::string no_limit(const SearchResult& found) const {
    const Parameter& along = *goal_->along;
    const std::string range = fmt::format("{} from {} to {}", along.key, format_quantity(found.within, along.unit),
                                          format_quantity(found.past, along.unit));
    const Limit& limit = goal_->system->limit;
    if (goal_->until)
      return fmt::format("no limit in the range: the target is {} for {}",
                         found.all_past ? "never met" : "met throughout", range);
    if (limit.kind == Limit::Kind::peak)
      return fmt::format("no limit in the range: {} {} for {}", limit.metric,
                         found.all_past ? "only falls" : "does not fall", range);
    if (limit.kind == Limit::Kind::halving)
      return fmt::format("no limit in the range: {} stays {} half for {}", limit.metric,
                         found.all_past ? "under" : "above", range);
    return fmt::format("{} for {}", found.all_past ? "saturated throughout" : "no limit in the range: stable", range);
  }

  /// The busiest resource at the limit, or else the largest term, or else the metric that runs away.
  [[nodiscard]] std::vector<Detail> bottleneck(const SearchResult& found) const {
    for (const char* table : {tables::bottleneck, tables::terms}) {
      for (const double value : {found.past, found.within}) {
        std::vector<Detail> rows;
        std::ranges::copy_if(seen_.at(value).details, std::back_inserter(rows),
                             [&](const Detail& row) { return row.table == table; });
        if (!rows.empty()) return {with_bottleneck(rows).back()};
      }
    }
    for (const auto& [name, estimate] : seen_.at(found.past).metrics)
      if (is_stuck(estimate.status)) return {{tables::bottleneck, name, "utilisation", Unit::ratio, 1}};
    return {};
  }

  const Goal* goal_;
  const Values* start_;
  const Evaluator* evaluate_;
  Ratio precision_;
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

bool is_too_short(const Description& system, const Estimates& estimates) {
  return std::ranges::any_of(system.metrics, [&](const Metric& metric) {
    const auto found = estimates.metrics.find(metric.name);
    return metric.headline && found != estimates.metrics.end() && found->second.is_tentative();
  });
}

Estimates find_limit(const Goal& goal, const Values& start, const Evaluator& evaluate, Ratio precision,
                     const std::function<bool(const Values&)>& admits) {
  return LimitSearch(goal, start, evaluate, precision).find(admits);
}

}  // namespace weft
