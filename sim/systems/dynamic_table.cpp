#include "sim/systems/dynamic_table.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include <fmt/format.h>

#include "core/errors.hpp"
#include "sim/stats/measurement.hpp"
#include "sim/stats/replications.hpp"
#include "sim/table/machines.hpp"
#include "sim/table/table.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t series_length = 240;
constexpr Mean hit_ratio{.of = hits, .per = lookups, .event = 1, .is_share = true};
/// A run must last this many times its longest time scale, and see this many reshuffles.
constexpr double enough = 20;
/// Lookups and moved entries count toward `run.max_samples` at this rate, so that they too end.
constexpr double samples_per_entry = 0.1;

using Estimator = std::function<Estimate(const Mean&)>;

double entry_samples(const Totals& totals) { return samples_per_entry * (totals[lookups] + totals[entries_moved]); }

/// Past this time, the rounding of the clock would distort a generated machine's stay or absence.
Seconds end_of_clock(const Parameters& parameters) {
  if (parameters.churn == ChurnKind::trace || parameters.churn == ChurnKind::random_walk) return infinity;
  return 1e14 * std::min(parameters.mean_up, parameters.mean_down);
}

double total_of(const Measurement& measurement, Column column) {
  return measurement.value({column}) * static_cast<double>(measurement.samples());
}

/// The most that a machine more or less changes the work per second of a table of this size.
double work_of_one_machine(double size, double alpha) {
  if (size < 1.5) return std::max(1.0, std::exp2(alpha) - 1);
  const double speed = std::pow(size, alpha);
  return std::max(std::pow(size + 1, alpha) - speed, speed - std::pow(size - 1, alpha));
}

/// How long the number of available machines takes to forget where it was.
Seconds relaxation_time(const Parameters& parameters) {
  if (parameters.churn == ChurnKind::birth_death) return 1 / (1 / parameters.mean_up + 1 / parameters.mean_down);
  return 2 * parameters.mean_step * std::pow(static_cast<double>(parameters.machines) / std::numbers::pi, 2);
}

/// What a steady run of this length lacks to be trusted, or nothing.
std::string shortfall(const Parameters& parameters, Seconds length) {
  if (const Seconds wandering = relaxation_time(parameters); length < enough * wandering)
    return fmt::format("the number of machines wanders over {}, and the run must be {} times as long",
                       format_quantity(wandering, Unit::seconds), enough);
  if (parameters.policy == Policy::adaptive && length < enough * parameters.window)
    return fmt::format("the run must last {} windows", enough);
  return "";
}

/// The table's size changes only by reshuffles, and all but the churn itself depends on it.
void doubt_if_seldom_reshuffled(Estimates& estimates, double seen) {
  if (seen >= enough) return;
  for (auto& [name, estimate] : estimates.metrics)
    if (name != "mean_available") estimate.make_tentative(fmt::format("fewer than {} reshuffles were seen", enough));
}

class Run {
 public:
  Run(const Parameters& parameters, const Fabric& fabric, RunSettings settings, Engine& engine)
      : parameters_(&parameters),
        fabric_(&fabric),
        settings_(std::move(settings)),
        machines_(parameters, fabric, engine),
        prices_(parameters, fabric, &machines_),
        span_(parameters.duration) {}

  Estimates estimates() {
    Estimates result;
    machines_.run([&] {
      if (parameters_->churn == ChurnKind::trace)
        result = replay();
      else if (parameters_->churn == ChurnKind::office || parameters_->policy == Policy::fewest)
        result = replicate();
      else
        result = settle();
    });
    if (parameters_->churn == ChurnKind::office)
      for (const char* name : {"work", "reshuffle_rate"}) {
        std::string& note = result.metrics[name].note;
        note += note.empty() ? "office churn is synthetic" : "; office churn is synthetic";
      }
    result.details = std::move(series_);
    result.details.push_back({tables::bottleneck, "reshuffles", "paused share", Unit::ratio,
                              result.metrics["paused_share"].interval.value_or(Interval{}).value});
    return result;
  }

 private:
  /// `after_event` says whether to go on.
  Totals play(Churn churn, const std::function<bool(Table&)>& after_event) {
    Table table(*parameters_, prices_, churn, Notices(*parameters_, *fabric_), Random(settings_.seed, ++streams_));
    machines_.follow(churn);
    for (auto notices = machines_.await_notices(); !notices.empty(); notices = machines_.await_notices()) {
      for (const ChurnEvent& event : notices) {
        if (event.time > end_of_clock_)
          refuse("the clock has run out of digits: bring mean_up and mean_down closer together");
        extend_series(table, event.time);
        table.take(event);
        ++events_;
        if (after_event && !after_event(table)) return {};
      }
    }
    extend_series(table, infinity);
    table.advance(churn.span());
    return table.collect();
  }

  void extend_series(const Table& table, Seconds until) {
    for (; noted_ <= series_length; ++noted_) {
      const Seconds time = span_ * static_cast<double>(noted_) / series_length;
      if (time >= until) return;
      for (const auto& [name, count] :
           {std::pair{"available", table.coordinator().available()}, {"active", table.coordinator().mapping().size()}})
        series_.push_back(
            {tables::series, format_exact(round_to_digits(time, 9)), name, Unit::none, static_cast<double>(count)});
    }
  }

  Churn generate(Seconds span) {
    const ChurnLaw law = ChurnLaw::of(*parameters_);
    const Random random(settings_.seed, ++streams_);
    return parameters_->detail == Method::plain ? Churn::of_lives(law, span, random)
                                                : Churn::generated(law, span, random);
  }

  Estimates replay() {
    const Churn churn = Churn::replayed(*parameters_);
    span_ = churn.span();
    const Totals totals = play(churn, {});
    const std::uint64_t events = events_;
    // Only the lookups are random.
    Replications again(settings_, {hit_ratio});
    for (Totals next = totals; parameters_->lookups > 0; next = play(churn, {})) {
      again.add(next, events + static_cast<std::uint64_t>(entry_samples(next)));
      if (again.done()) break;
    }
    const auto exactly = [&](const Mean& mean) {
      return Estimate{Status::exact, events, Interval::around(totals[mean.of] / (mean.per ? totals[*mean.per] : 1), 0)};
    };
    return summed_up(exactly, [&](const Mean& mean) { return again.estimate(mean); });
  }

  Estimates replicate() {
    Totals totals = play(generate(span_), {});
    const Mean work_done{work, elapsed, span_ * work_of_one_machine(totals[active_time] / span_, parameters_->alpha)};
    Replications runs(settings_, {work_done, count_of(reshuffles, elapsed)});
    double reshuffles_seen = 0;
    for (;; totals = play(generate(span_), {})) {
      runs.add(totals, std::exchange(events_, 0) + static_cast<std::uint64_t>(entry_samples(totals)));
      reshuffles_seen += totals[reshuffles];
      if (runs.done()) break;
    }
    // Another span may have a machine more or less throughout.
    const Estimator estimate = [&](Mean mean) {
      if (mean.of == work) mean.event = work_done.event;
      if (mean.of == active_time || mean.of == available_time) mean.event = span_;
      return runs.estimate(mean);
    };
    Estimates result = summed_up(estimate, estimate);
    if (parameters_->policy != Policy::fewest) doubt_if_seldom_reshuffled(result, reshuffles_seen);
    return result;
  }

  Estimates settle() {
    Measurement measurement(settings_,
                            {.columns = column_count,
                             .headlines = {{work, elapsed}, count_of(reshuffles, elapsed)},
                             .shortfall = [&] { return shortfall(*parameters_, total_of(measurement, elapsed)); }});
    double spent = 0;
    play(generate(infinity), [&](Table& table) {
      const Totals totals = table.collect();
      measurement.add(totals);
      spent += entry_samples(totals);
      const bool exhausted =
          !settings_.samples && spent > static_cast<double>(settings_.max_samples) && measurement.samples() > 1000;
      if (exhausted && !measurement.done()) measurement.give_up("the lookups used up run.max_samples");
      return !measurement.done();
    });
    const Estimator estimate = [&](const Mean& mean) {
      return mean.per ? measurement.estimate(mean)
                      : scaled(measurement.estimate({mean.of, elapsed, mean.event}), span_);
    };
    Estimates result = summed_up(estimate, estimate);
    doubt_if_seldom_reshuffled(result, std::round(total_of(measurement, reshuffles)));
    const auto room = static_cast<double>(std::min(parameters_->keys, parameters_->entries * parameters_->machines));
    if (parameters_->lookups > 0 && total_of(measurement, lookups) < enough * room)
      for (const char* name : {"hit_ratio", "entries_moved", "entries_lost"})
        result.metrics[name].make_tentative(fmt::format("the table needs {} lookups per entry to fill", enough));
    return result;
  }

  /// A count of reshuffles, which the static policy never has.
  [[nodiscard]] Mean count_of(Column kind, std::optional<Column> per = {}) const {
    return {kind, per, parameters_->policy == Policy::fewest ? 0.0 : 1.0};
  }

  /// A mean that names no divisor is over the span.
  [[nodiscard]] Estimates summed_up(const Estimator& of_churn, const Estimator& of_lookups) const {
    const bool is_static = parameters_->policy == Policy::fewest;
    const bool has_spares = parameters_->policy != Policy::fixed || parameters_->fraction < 1;
    const Seconds pause = is_static ? prices_.typical_copy() : prices_.typical_reshuffle();
    Estimates result{{{"work", of_churn({work})},
                      {"reshuffle_rate", of_churn(count_of(reshuffles, elapsed))},
                      {"reshuffles", of_churn(count_of(reshuffles))},
                      {"expansions", of_churn(count_of(expansions))},
                      {"contractions", of_churn(count_of(contractions))},
                      {"copies", of_churn({.of = copies, .event = has_spares ? 1.0 : 0.0})},
                      {"mean_active", of_churn({active_time, elapsed})},
                      {"mean_available", of_churn({available_time, elapsed})},
                      {"paused_share", of_churn({.of = paused, .per = elapsed, .event = pause, .is_share = true})}}};
    if (parameters_->policy == Policy::adaptive)
      result.metrics["mean_fraction"] = of_churn({.of = fraction_time, .per = elapsed, .is_share = true});
    // One reshuffle may lose every key.
    const double most_lost = is_static ? 0 : static_cast<double>(parameters_->keys);
    if (parameters_->lookups > 0)
      result.metrics.insert({{"hit_ratio", of_lookups(hit_ratio)},
                             {"entries_moved", of_lookups({.of = entries_moved, .event = 1})},
                             {"entries_lost", of_lookups({.of = entries_lost, .event = most_lost})}});
    if (parameters_->times_lookups()) result.metrics["lookup_time"] = of_lookups({lookup_time, lookups});
    return result;
  }

  const Parameters* parameters_;
  const Fabric* fabric_;
  RunSettings settings_;
  Machines machines_;
  Prices prices_;
  Seconds span_;
  Seconds end_of_clock_ = end_of_clock(*parameters_);
  std::uint64_t streams_ = 0;
  std::uint64_t events_ = 0;
  std::vector<Detail> series_;  ///< Of the first span.
  std::size_t noted_ = 0;
};

}  // namespace

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  return Run(parameters, fabric, settings, engine).estimates();
}

}  // namespace weft::dynamic_table
