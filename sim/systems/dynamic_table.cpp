#include "sim/systems/dynamic_table.hpp"

#include <cmath>

#include "sim/stats/replications.hpp"
#include "sim/table/machines.hpp"
#include "sim/table/table.hpp"

namespace weft::dynamic_table {
namespace {

constexpr std::size_t series_length = 240;
constexpr Mean work_rate{work, elapsed};
constexpr Mean reshuffle_rate{reshuffles, elapsed};
/// Lookups and moved entries count toward `run.max_samples` at this rate, so that they too end.
constexpr double samples_per_entry = 0.1;

using Estimator = std::function<Estimate(const Mean&)>;

double entry_samples(const Totals& totals) { return samples_per_entry * (totals[lookups] + totals[entries_moved]); }

class Run {
 public:
  Run(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine)
      : parameters_(&parameters),
        settings_(settings),
        prices_(parameters, fabric, &engine),
        machines_(fabric, engine),
        span_(parameters.duration) {}

  Estimates estimates() {
    Estimates result;
    machines_.run([&] {
      if (parameters_->churn == ChurnKind::trace)
        result = replay();
      else
        result =
            parameters_->churn == ChurnKind::office || parameters_->policy == Policy::fewest ? replicate() : settle();
    });
    if (parameters_->churn == ChurnKind::office)
      result.metrics["work"].note = result.metrics["reshuffle_rate"].note = "office churn is synthetic";
    result.details = std::move(series_);
    result.details.push_back({tables::bottleneck, "reshuffles", "paused share", Unit::ratio,
                              result.metrics["paused_share"].interval.value_or(Interval{}).value});
    return result;
  }

 private:
  /// `after_event` says whether to go on.
  Totals play(Churn churn, const std::function<bool(Table&)>& after_event) {
    Table table(*parameters_, prices_, churn, Random(settings_.seed, ++streams_));
    for (auto notices = machines_.await(churn); !notices.empty(); notices = machines_.await(churn)) {
      for (const ChurnEvent& event : notices) {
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
    return Churn::generated(ChurnLaw::of(*parameters_), span, Random(settings_.seed, ++streams_));
  }

  Estimates replay() {
    const Churn churn = Churn::replayed(*parameters_);
    span_ = churn.span();
    const Totals totals = play(churn, {});
    const std::uint64_t events = events_;
    // Only the lookups are random.
    Replications again(settings_, {{hits, lookups}});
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
    Replications runs(settings_, {work_rate, reshuffle_rate});
    while (!runs.done()) {
      const Totals totals = play(generate(span_), {});
      runs.add(totals, std::exchange(events_, 0) + static_cast<std::uint64_t>(entry_samples(totals)));
    }
    const Estimator estimate = [&](const Mean& mean) { return runs.estimate(mean); };
    return summed_up(estimate, estimate);
  }

  Estimates settle() {
    Measurement measurement(settings_, {.columns = column_count, .headlines = {work_rate, reshuffle_rate}});
    double spent = 0;
    play(generate(infinity), [&](Table& table) {
      const Totals totals = table.collect();
      measurement.add(totals);
      spent += entry_samples(totals);
      const bool exhausted =
          !settings_.samples && spent > static_cast<double>(settings_.max_samples) && measurement.samples() > 1000;
      return !measurement.done() && !exhausted;
    });
    const Estimator estimate = [&](const Mean& mean) {
      return mean.per ? measurement.estimate(mean) : scaled(measurement.estimate({mean.of, elapsed}), span_);
    };
    Estimates result = summed_up(estimate, estimate);
    if (measurement.value({reshuffles}) == 0) {
      // The highest rate under which seeing none is still plausible.
      const PerSecond bound = -std::log(1 - settings_.confidence) / measurement.value({elapsed}) /
                              static_cast<double>(measurement.samples());
      for (const auto& [name, factor] :
           {std::pair{"reshuffle_rate", 1.0}, {"reshuffles", span_}, {"expansions", span_}, {"contractions", span_}})
        result.metrics[name] = {Status::imprecise, measurement.samples(), Interval{0, 0, bound * factor}};
      for (const char* name : {"work", "mean_active"}) {
        result.metrics[name].status = Status::imprecise;
        result.metrics[name].note = "no reshuffle occurred, so the table kept one size";
      }
    }
    return result;
  }

  /// A mean that names no divisor is over the span.
  [[nodiscard]] Estimates summed_up(const Estimator& of_churn, const Estimator& of_lookups) const {
    Estimates result{{{"work", of_churn({work})},
                      {"reshuffle_rate", of_churn(reshuffle_rate)},
                      {"reshuffles", of_churn({reshuffles})},
                      {"expansions", of_churn({expansions})},
                      {"contractions", of_churn({contractions})},
                      {"copies", of_churn({copies})},
                      {"mean_active", of_churn({active_time, elapsed})},
                      {"mean_available", of_churn({available_time, elapsed})},
                      {"paused_share", of_churn({paused, elapsed})}}};
    if (parameters_->policy == Policy::adaptive) result.metrics["mean_fraction"] = of_churn({fraction_time, elapsed});
    if (parameters_->lookups > 0)
      result.metrics.insert({{"hit_ratio", of_lookups({hits, lookups})},
                             {"entries_moved", of_lookups({entries_moved})},
                             {"entries_lost", of_lookups({entries_lost})}});
    return result;
  }

  const Parameters* parameters_;
  RunSettings settings_;
  Prices prices_;
  Machines machines_;
  Seconds span_;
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
