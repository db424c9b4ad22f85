#include "sim/systems/shared_memory.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>

#include "sim/coherence/processors.hpp"
#include "sim/stats/measurement.hpp"
#include "sim/stats/replications.hpp"

namespace weft::shared_memory {
namespace {

// The warm-up has at least so many accesses, and so many misses, for each line of each cache.
constexpr double warm_up_accesses = 50;
constexpr double warm_up_misses = 2.5;
/// A run must last this many times as long as the caches take to fill. Few will do, as every line fills on its own.
constexpr double fillings = 4;
/// It must see this many misses and writes.
constexpr double enough = 20;

enum Columns : Column {
  accesses,
  access_time,
  reads,
  read_time,
  writes,
  write_time,
  hits,
  blocked,
  work,
  million_instructions,
  elapsed,
  sending,
  messages,
  message_time,
  busiest_held,
  read_misses,
  write_misses,
  upgrades,
  invalidations,
  dirty_evictions,
  dirty_fetches,
  first_activity
};
constexpr Column column_count = first_activity + ActivityTimes::names.size();

using Sample = std::array<double, column_count>;

constexpr Mean mean_access{access_time, accesses};
constexpr Mean mips{million_instructions, elapsed};

/// Turns each access that ends into a sample.
class Sampler {
 public:
  explicit Sampler(Machine& machine) : machine_(&machine) {}

  Sample operator()(const Access& access, Seconds private_work) {
    const Parameters& parameters = machine_->parameters;
    Sample sample{};
    sample[accesses] = sample[access.is_write ? writes : reads] = 1;
    sample[access_time] = sample[access.is_write ? write_time : read_time] = access.times.total();
    const Column miss = access.is_write ? write_misses : read_misses;
    sample[access.missed ? miss : hits] = 1;
    sample[upgrades] = access.upgraded ? 1 : 0;
    sample[blocked] = access.blocked ? 1 : 0;
    sample[work] = private_work;
    const Seconds mean_work = parameters.private_work();
    sample[million_instructions] =
        1e-6 * (1 + (mean_work > 0 ? private_work / mean_work * (parameters.instructions() - 1) : 0));
    sample[elapsed] = machine_->agenda.now() - std::exchange(last_time_, machine_->agenda.now());
    sample[sending] = machine_->fibres.collect_sending_time();
    if (auto& fabric = machine_->interconnect) {
      const Interconnect::Totals sent = fabric->collect();
      sample[messages] = sent.messages;
      sample[message_time] = sent.latency;
      sample[busiest_held] = sent.busiest_held;
    }
    std::ranges::copy(access.times.times, sample.begin() + first_activity);
    return sample;
  }

 private:
  Machine* machine_;
  Instant last_time_;
};

Estimate at_most_one(Estimate share) {
  if (auto& interval = share.interval)
    interval = {std::min(interval->value, 1.0), std::min(interval->low, 1.0), std::min(interval->high, 1.0)};
  return share;
}

/// Whether misses go on once the caches are warm.
bool keeps_missing(const Parameters& parameters) {
  if (parameters.workload == AccessSource::trace) return true;
  const bool holds_all = parameters.workload == AccessSource::addresses &&
                         parameters.shared_lines() <= parameters.sets() * parameters.ways;
  return parameters.hit_ratio < 1 && (!holds_all || parameters.read_ratio < 1);
}

/// What one event adds to a count: nothing, where chance has no say in it.
constexpr double one_if(bool is_random) { return is_random ? 1 : 0; }

bool has_fixed_counts(const Parameters& parameters) {
  return parameters.workload == AccessSource::trace && parameters.order == Order::file;
}

Estimates estimates_of(const Parameters& parameters, const LightPaths& paths,
                       const std::function<Estimate(const Mean&)>& estimate, const Estimate& p99) {
  const bool misses = keeps_missing(parameters);
  const bool is_mixed =
      parameters.workload != AccessSource::trace && parameters.read_ratio > 0 && parameters.read_ratio < 1;
  const auto share = [&](Column column, bool is_random) {
    return estimate({column, accesses, one_if(is_random), true});
  };
  const Estimate filled = estimate({sending, elapsed, misses ? parameters.line_size / paths.mean_bandwidth() : 0});
  const Column token_wait = first_activity + static_cast<Column>(Activity::token_wait);
  Estimates result{{{"access_time", estimate(mean_access)},
                    {"mips", estimate(mips)},
                    {"read_time", estimate({read_time, reads})},
                    {"write_time", estimate({write_time, writes})},
                    {"access_time_p99", p99},
                    {"token_wait", estimate({token_wait, accesses, misses ? paths.lap() : 0})},
                    {"blocked_share", share(blocked, misses && parameters.workload != AccessSource::drawn)},
                    {"hit_ratio", share(hits, misses && parameters.hit_ratio > 0 && !has_fixed_counts(parameters))},
                    {"read_ratio", share(reads, is_mixed)}}};
  if (parameters.has_fabric())
    result.metrics.insert({{"messages", estimate({messages, accesses, one_if(misses)})},
                           {"message_latency", estimate({message_time, messages})},
                           {"max_utilisation", estimate({.of = busiest_held, .per = elapsed, .is_share = true})}});
  else
    result.metrics.insert({{"network_utilisation", at_most_one(filled)}, {"wavelengths_filled", filled}});
  const auto per_access = [&](Column column) {
    return estimate({column, accesses}).interval.value_or(Interval{}).value;
  };
  ActivityTimes times;
  for (Column i = 0; i < times.times.size(); ++i) times.times[i] = per_access(first_activity + i);
  result.details = times.details({{"private work", per_access(work)}});
  return result;
}

/// Cold caches look steady long before they are.
std::uint64_t least_warm_up(const Parameters& parameters, std::size_t nodes, const RunSettings& settings) {
  if (parameters.workload == AccessSource::drawn) return 0;
  const auto lines =
      static_cast<double>(nodes * std::min(parameters.sets() * parameters.ways, parameters.shared_lines()));
  const double per_line = parameters.hit_ratio < 1 ? warm_up_misses / (1 - parameters.hit_ratio) : 0;
  const double wanted = std::round(lines * std::max(warm_up_accesses, per_line));
  return static_cast<std::uint64_t>(std::min(wanted, static_cast<double>(settings.max_samples)));
}

/// What the run lacks to be trusted, or nothing.
std::string shortfall(const Machine& machine, const Measurement& measurement) {
  const Parameters& parameters = machine.parameters;
  const auto measured = static_cast<double>(measurement.samples());
  if (parameters.workload == AccessSource::addresses && parameters.hit_ratio < 1) {
    // Each line came by a miss. While the caches are still filling, this is about all the accesses so far.
    double to_fill = 0;
    for (const Cache& cache : machine.caches) to_fill += static_cast<double>(cache.size()) / (1 - parameters.hit_ratio);
    if (measurement.warm_up().value + measured < fillings * to_fill)
      return fmt::format("the caches take {:.2g} accesses or more to fill, and the run must be {} times as long",
                         to_fill, fillings);
  }
  const auto seen = [&](Column column) { return std::round(measurement.value({column}) * measured); };
  if (keeps_missing(parameters) && seen(read_misses) + seen(write_misses) < enough)
    return fmt::format("fewer than {} misses were seen", enough);
  if (parameters.read_ratio < 1 && seen(writes) < enough) return fmt::format("fewer than {} writes were seen", enough);
  return "";
}

Estimates run_steady(Parameters parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const std::size_t nodes = fabric.nodes.size();
  const bool drawn = parameters.workload == AccessSource::drawn;
  if (drawn) {
    parameters.ways = nodes;
    parameters.cache_size = (static_cast<double>(nodes) + 0.5) * parameters.line_size;
  }
  Machine machine(parameters, fabric, engine, settings.seed);
  Measurement measurement(settings, {.columns = column_count,
                                     .headlines = {mean_access, mips},
                                     .ranked = {access_time},
                                     .least_warm_up = least_warm_up(parameters, nodes, settings),
                                     .shortfall = [&] { return shortfall(machine, measurement); }});
  const auto protocol = protocol_for(machine);
  Random random(settings.seed);
  Sampler sampler(machine);
  run_processors(machine, *protocol,
                 drawn ? drawn_states(machine, *protocol, random) : random_addresses(machine, random), random,
                 [&](const Access& access, Seconds private_work) {
                   const bool was_warming_up = measurement.warming_up();
                   measurement.add(sampler(access, private_work));
                   if (was_warming_up && !measurement.warming_up()) machine.restart();
                   if (measurement.done()) machine.agenda.stop();
                 });
  if (!measurement.done()) throw std::logic_error("the processors wait for each other");
  Estimates result = estimates_of(
      parameters, machine.paths, [&](const Mean& mean) { return measurement.estimate(mean); },
      measurement.percentile(0.99));
  result.details.push_back(measurement.warm_up());
  std::ranges::copy(machine.utilisations(), std::back_inserter(result.details));
  return result;
}

/// Replays a trace from cold caches, again and again: the private work between its references is random.
class TraceRun {
 public:
  TraceRun(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine)
      : settings_(settings), replays_(settings, {mean_access, mips}) {
    const SpooledTrace trace(parameters, static_cast<NodeId>(fabric.nodes.size()));
    Random random(settings.seed);
    while (!replays_.done()) {
      Machine machine(parameters, fabric, engine, mixed(settings.seed, replays_.samples()));
      replay(machine, trace, random);
      if (utilisations_.empty()) utilisations_ = machine.utilisations();
    }
  }

  [[nodiscard]] Estimates estimates(const Parameters& parameters, const LightPaths& paths) const {
    Estimates result = estimates_of(
        parameters, paths, [&](const Mean& mean) { return replays_.estimate(mean); },
        percentile_of(times_, 0.99, replays_.samples(), settings_));
    result.metrics["run_time"] = replays_.estimate({elapsed});
    std::vector<const char*> fixed{"read_ratio"};
    for (const auto& [name, column] : {std::pair{"read_misses", read_misses},
                                       {"write_misses", write_misses},
                                       {"upgrades", upgrades},
                                       {"invalidations", invalidations},
                                       {"dirty_evictions", dirty_evictions},
                                       {"dirty_fetches", dirty_fetches}}) {
      result.metrics[name] = replays_.estimate({.of = column, .event = one_if(!has_fixed_counts(parameters))});
      if (has_fixed_counts(parameters)) fixed.push_back(name);
    }
    if (has_fixed_counts(parameters)) fixed.push_back("hit_ratio");
    for (const char* name : fixed) result.metrics[name].status = Status::exact;
    std::ranges::copy(utilisations_, std::back_inserter(result.details));
    return result;
  }

 private:
  void replay(Machine& machine, const SpooledTrace& trace, Random& random) {
    const auto protocol = protocol_for(machine);
    Sampler sampler(machine);
    Sample totals{};
    run_processors(machine, *protocol, trace.replay(machine), random, [&](const Access& access, Seconds private_work) {
      std::ranges::transform(totals, sampler(access, private_work), totals.begin(), std::plus{});
      times_.add(access.times.total());
    });
    totals[invalidations] = static_cast<double>(machine.invalidations);
    totals[dirty_evictions] = static_cast<double>(machine.dirty_evictions);
    totals[dirty_fetches] = static_cast<double>(machine.dirty_fetches);
    replays_.add(totals, static_cast<std::uint64_t>(totals[accesses]));
  }

  RunSettings settings_;
  Replications replays_;
  Histogram times_;
  std::vector<Detail> utilisations_;  ///< Of the first replay.
};

}  // namespace

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  if (parameters.workload != AccessSource::trace) return run_steady(parameters, fabric, settings, engine);
  return TraceRun(parameters, fabric, settings, engine).estimates(parameters, LightPaths(parameters, fabric));
}

}  // namespace weft::shared_memory
