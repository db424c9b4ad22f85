#include "sim/messages/program_run.hpp"

#include <algorithm>
#include <numeric>

#include "platforms/channel_table.hpp"
#include "platforms/fabric_outline.hpp"
#include "sim/events/event_run.hpp"
#include "sim/messages/census.hpp"
#include "sim/messages/congestion_totals.hpp"
#include "sim/messages/message_rows.hpp"
#include "sim/messages/scheduler.hpp"
#include "sim/stats/replications.hpp"
#include "workloads/sources.hpp"

namespace weft {
namespace {

constexpr std::size_t busiest_shown = 10;

enum : Column { completion, latencies, messages, utilisation, exposed };

/// Follows the messages of an application, which is job 0, and the channels from its first message on.
class ApplicationMeter final : public MessageObserver {
 public:
  ApplicationMeter(const Application& application, Switching& switching, const Timing& timing, Histogram& histogram,
                   CongestionTotals* congestion, bool has_endless_traffic)
      : application_(&application),
        switching_(&switching),
        timing_(&timing),
        histogram_(&histogram),
        congestion_(congestion),
        has_endless_traffic_(has_endless_traffic) {}

  void born(const Message& message, Seconds /*gap*/, Ticks now) override {
    if (at_start_.empty() && message.job == 0) {
      start_ = end_ = now;
      for (ChannelId id = 0; id < timing_->channels.size(); ++id) at_start_.push_back(switching_->usage(id, now));
      if (congestion_ != nullptr) switching_->congestion()->restart(now);
    }
    // Endless traffic would keep a deadlocked run going.
    if (message.id >= next_review_) {
      is_deadlocked_ = has_endless_traffic_ && (!switching_->deadlock().empty() || switching_->cut_off());
      next_review_ = message.id + message.id / 8 + 1000;
    }
  }
  void delivered(const Delivery& delivery) override {
    end_ = delivery.arrival();
    if (delivery.message.job != 0) return;
    const Seconds latency = timing_->scale.seconds(end_ - delivery.birth);
    histogram_->add(latency);
    latency_sum += latency;
    ++count;
    if (congestion_ != nullptr && !application_->is_pipelined()) congestion_->add(delivery);
  }
  [[nodiscard]] std::uint64_t under_way() const override { return switching_->travelling(); }
  [[nodiscard]] bool done() const override { return application_->is_at_rest() || is_deadlocked_; }

  void count_until(Ticks end) { end_ = std::max(end_, end); }
  [[nodiscard]] Ticks start() const { return start_; }
  [[nodiscard]] Ticks end() const { return end_; }

  /// By channel, up to the last delivery. Empty if no message was sent.
  [[nodiscard]] std::vector<Ratio> utilisations() const {
    std::vector<Ratio> shares;
    for (ChannelId id = 0; id < at_start_.size() && end_ > start_; ++id) {
      const Ticks held = switching_->usage(id, end_).held - at_start_[id].held;
      shares.push_back(std::clamp(static_cast<double>(held) / static_cast<double>(end_ - start_), 0.0, 1.0));
    }
    return shares;
  }

  [[nodiscard]] std::vector<Detail> details(const std::vector<Ratio>& shares, bool lists_channels) const {
    const Fabric& fabric = *timing_->fabric;
    ChannelTable classes(fabric.groups);
    for (ChannelId id = 0; id < shares.size(); ++id)
      classes.add(fabric.channels[id].group, 1, shares[id],
                  static_cast<double>(switching_->usage(id, end_).messages - at_start_[id].messages) /
                      timing_->scale.seconds(end_ - start_));
    std::vector<Detail> rows = classes.details();
    const auto add = [&](const char* table, const std::string& name, ChannelId id) {
      rows.push_back({table, name, "utilisation", Unit::ratio, shares[id]});
    };
    Route all(shares.size());
    std::iota(all.begin(), all.end(), 0);
    Route busiest(std::min(busiest_shown, all.size()));
    std::ranges::partial_sort_copy(
        all, busiest, [&](ChannelId a, ChannelId b) { return std::pair(shares[a], b) > std::pair(shares[b], a); });
    for (const ChannelId id : busiest) add(tables::busiest, fabric.label(id), id);
    if (!all.empty()) {
      const ChannelId cause =
          std::ranges::max(all, {}, [&](ChannelId id) { return shares[id] / timing_->credit_share(id); });
      add(tables::bottleneck, timing_->bottleneck_name(cause), cause);
    }
    for (ChannelId id = 0; id < shares.size() && lists_channels; ++id) add("utilisation", fabric.channels[id].name, id);
    std::ranges::copy(fabric_rows(fabric, shares), std::back_inserter(rows));
    return rows;
  }

  Seconds latency_sum = 0;
  std::uint64_t count = 0;

 private:
  const Application* application_;
  Switching* switching_;
  const Timing* timing_;
  Histogram* histogram_;
  CongestionTotals* congestion_;  ///< It may be null.
  bool has_endless_traffic_;
  MessageId next_review_ = 0;
  bool is_deadlocked_ = false;
  std::vector<Usage> at_start_;
  Ticks start_ = 0;
  Ticks end_ = 0;
};

Estimates without_end(Status status, const std::string& why) {
  Estimates result;
  for (const char* metric : {"latency", "latency_p99", "max_utilisation"}) result.metrics[metric] = {status};
  result.metrics["completion_time"] = {status, 0, {}, why};
  return result;
}

class Runs {
 public:
  Runs(const ProgramRun& run, const RunSettings& settings, Engine& engine, Seconds lead)
      : run_(&run), settings_(&settings), engine_(&engine), lead_(lead) {
    if (!run.timing.has_transport) return;
    const Program::Totals totals = run.program->totals();
    congestion_.emplace(run.timing, run.rule, totals.largest);
    packets_ = totals.bytes / run.timing.flit_size;
  }

  Estimates estimates() {
    Estimates result = estimates_together();
    add_slowdowns(result);
    return result;
  }

 private:
  Estimates stuck_for(const std::string& why) {
    Estimates result = without_end(Status::deadlocked, why);
    result.details = last_details_;
    return result;
  }

  /// Each job that has finished is run alone as often, with the same seeds and events.
  void add_slowdowns(Estimates& result) const {
    std::vector<Detail>& details = result.details;
    RunSettings settings = *settings_;
    settings.message_rows = nullptr;
    for (const auto& program : run_->program->jobs_alone()) {
      ProgramRun run = *run_;
      run.program = program.get();
      run.background.reset();
      Runs alone(run, settings, *engine_, 0);
      bool finishes = true;
      while (alone.runs_ < runs_ && finishes) finishes = alone.run_once().empty();
      if (!finishes) continue;
      const Detail& own = alone.measures_.front();
      const auto shared = std::ranges::find_if(
          details, [&](const Detail& row) { return row.table == tables::jobs && row.item == own.item; });
      if (shared == details.end() || own.value == 0) continue;
      const double slowdown = round_to_digits(shared->value / own.value * static_cast<double>(runs_), 12);
      std::string& note = result.metrics.at("completion_time").note;
      note += fmt::format("{}{} takes {}, with a slowdown of {:.3g}", note.empty() ? "" : "; ", own.item,
                          format_quantity(shared->value, Unit::seconds), slowdown);
      details.insert(std::next(shared), {tables::jobs, own.item, "slowdown", Unit::none, slowdown});
    }
  }

  Estimates estimates_together() {
    if (const std::string stuck = run_once(); !stuck.empty()) return stuck_for(stuck);
    if (!has_chance_ || row_[messages] == 0)
      return summed_up([&](const Mean& mean) {
        const double per = mean.per ? row_[*mean.per] : 1;
        return per == 0 ? never_seen()
                        : Estimate{Status::exact, histogram_.size(), Interval::around(row_[mean.of] / per, 0)};
      });
    // If all runs agree, a rare one may still differ by as much as a message takes.
    headline_.event = row_[latencies] / row_[messages];
    Replications replications(*settings_, {headline_});
    for (replications.add(row_, samples()); !replications.done(); replications.add(row_, samples()))
      if (const std::string stuck = run_once(); !stuck.empty()) return stuck_for(stuck);
    return summed_up([&](const Mean& mean) { return replications.estimate(mean); });
  }

  /// Background messages count too, as they take as long to simulate, and so do packets under a transport.
  [[nodiscard]] std::uint64_t samples() const {
    return static_cast<std::uint64_t>(std::max(row_[messages], packets_) + background_messages_);
  }

  /// Returns why it does not finish, if it does not.
  std::string run_once() {
    Timing timing = run_->timing;
    timing.seed = mixed(settings_->seed, runs_++);
    Scheduler scheduler(timing, run_->rule);
    const auto application = run_->program->run(timing.seed);
    application->lone_time = [&](const Message& message) {
      return run_->lone_time(message, timing.header_for(message));
    };
    application->keeps_connections = timing.has_transport;
    std::optional<MessageRows> rows;
    if (runs_ == 1 && settings_->message_rows != nullptr) {
      rows.emplace(*settings_->message_rows, timing, run_->rule, scheduler.switching());
      application->on_arrival = [&](const Arrival& arrival) {
        rows->add(arrival, run_->program->name_of(arrival.from), run_->program->name_of(arrival.to));
      };
    }
    ApplicationMeter meter(*application, scheduler.switching(), timing, histogram_,
                           congestion_ ? &*congestion_ : nullptr,
                           run_->background || run_->program->has_endless_traffic());
    std::optional<EventRun> events;
    if (run_->events != nullptr) events.emplace(*run_->events, scheduler, timing, application->origin(), lead_);
    if (const auto& traffic = run_->background) {
      Background background({traffic->traffic, traffic->rate, timing.mean_size, timing.seed, timing.scale.cycle()});
      application->delay = lead_;
      scheduler.run({application.get(), &background}, meter, *engine_);
      background_messages_ = traffic->rate * traffic->traffic.total() * (lead_ + application->duration());
    } else {
      scheduler.run({application.get()}, meter, *engine_);
    }
    if (rows) rows->finish();
    const bool has_finished = application->is_at_rest() && application->deadlock().empty();
    if (has_finished) note_results(*application, scheduler, timing, meter);
    const std::vector<Detail> series = events ? events->series() : std::vector<Detail>{};
    if (has_finished) {
      if (runs_ == 1) details_.insert(details_.end(), series.begin(), series.end());
      return "";
    }
    last_details_ = application->measures();
    std::erase_if(last_details_, [](const Detail& row) { return row.table != tables::jobs; });
    last_details_.insert(last_details_.end(), series.begin(), series.end());
    return application->is_at_rest() ? application->deadlock() : why_stuck(*application, scheduler.switching(), events);
  }

  [[nodiscard]] std::string why_stuck(const Application& application, const Switching& switching,
                                      const std::optional<EventRun>& events) const {
    const Fabric& fabric = *run_->timing.fabric;
    std::string why = "its messages are stuck in the fabric";
    if (const auto message = switching.cut_off())
      why = fmt::format("it is cut off: there is no way from {} to {}, as {}", fabric.nodes[message->from],
                        fabric.nodes[message->to], events.value().outages());
    else if (!switching.deadlock().empty())
      why = switching.deadlock_in_words(fabric);
    const std::string unfinished = application.unfinished_parts();
    return unfinished.empty() ? why : fmt::format("{}; {}", why, unfinished);
  }

  void note_results(const Application& application, const Scheduler& scheduler, const Timing& timing,
                    ApplicationMeter& meter) {
    Switching& switching = scheduler.switching();
    has_chance_ = has_chance_ || switching.has_drawn();
    if (application.is_pipelined()) meter.count_until(scheduler.tick());
    const std::vector<Ratio> shares = meter.utilisations();
    row_ = {application.completion_time(), meter.latency_sum, static_cast<double>(meter.count),
            shares.empty() ? 0 : std::ranges::max(shares), application.exposed_communication().value_or(0)};
    if (congestion_) {
      const Seconds origin = application.origin() + timing.scale.seconds(meter.start()) - lead_;
      congestion_->end_run(*switching.congestion(), std::max(meter.end(), scheduler.tick()), origin, row_);
    }
    const std::vector<Detail> measures = application.measures();
    if (runs_ > 1) {
      for (std::size_t row = 0; row < measures.size(); ++row) measures_[row].value += measures[row].value;
      return;
    }
    measures_ = measures;
    details_ = meter.details(shares, run_->lists_channels);
    std::ranges::copy(application.timeline(), std::back_inserter(details_));
    std::ranges::copy(application.choices, std::back_inserter(details_));
    remark_ = application.remark();
    is_pipelined_ = application.is_pipelined();
    has_exposed_time_ = application.exposed_communication().has_value();
  }

  Estimates summed_up(const std::function<Estimate(const Mean&)>& estimate) {
    Estimates result{{{"completion_time", estimate(headline_)},
                      {"latency", estimate({latencies, messages})},
                      {"latency_p99", percentile_of(histogram_, 0.99, histogram_.size(), *settings_)},
                      {"max_utilisation", estimate({.of = utilisation, .is_share = true})}},
                     measures_};
    for (Detail& row : result.details) row.value /= static_cast<double>(runs_);
    if (has_exposed_time_) result.metrics["exposed_communication"] = estimate({exposed});
    if (is_pipelined_)
      std::erase_if(result.metrics, [](const auto& entry) { return entry.first.starts_with("latency"); });
    std::string& note = result.metrics["completion_time"].note;
    note += (note.empty() || remark_.empty() ? "" : "; ") + remark_;
    std::ranges::copy(details_, std::back_inserter(result.details));
    if (congestion_) congestion_->add_to(result, messages, estimate, *settings_);
    return result;
  }

  const ProgramRun* run_;
  const RunSettings* settings_;
  Engine* engine_;
  Seconds lead_;  ///< Of the background.
  Mean headline_{completion};
  std::uint64_t runs_ = 0;
  std::vector<double> row_;  ///< Of the last run.
  bool has_chance_ = run_->has_chance;
  std::optional<CongestionTotals> congestion_;
  double packets_ = 0;
  double background_messages_ = 0;
  Histogram histogram_;
  std::vector<Detail> measures_;      ///< Summed over the runs.
  std::vector<Detail> last_details_;  ///< Of a run that does not finish.
  // Of the first run.
  std::vector<Detail> details_;
  std::string remark_;
  bool is_pipelined_ = false;
  bool has_exposed_time_ = false;
};

/// The time in which the background's queues forget that they started empty.
Seconds settling_time(const TrafficRun& background, const RunSettings& settings) {
  const OfferedLoad offered =
      take_census(*background.timing.fabric, background.timing, *background.rule(background.timing), background.traffic,
                  background.rate, settings)
          .offered;
  return 5 * std::max(offered.filling.length,
                      offered.dispersion * relaxation_time(offered.slowest.load, offered.slowest.holding));
}

}  // namespace

Estimates simulate(const ProgramRun& run, const RunSettings& settings, Engine& engine) {
  if (!run.background) return Runs(run, settings, engine, 0).estimates();
  RunSettings probe = settings;
  probe.stability_only = true;
  probe.message_rows = nullptr;
  probe.samples.reset();
  probe.precision = std::max(settings.precision, 0.05);
  const Estimate alone = simulate(*run.background, probe, engine).metrics.at("latency");
  if (is_stuck(alone.status)) return without_end(alone.status, "the background alone overloads the fabric");
  Estimates result = Runs(run, settings, engine, settling_time(*run.background, probe)).estimates();
  if (alone.status == Status::imprecise)
    result.metrics.at("completion_time").make_tentative("the background alone may overload the fabric");
  return result;
}

}  // namespace weft
