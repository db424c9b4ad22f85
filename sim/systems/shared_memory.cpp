#include "sim/systems/shared_memory.hpp"

#include <algorithm>

#include "sim/coherence/workloads.hpp"
#include "sim/stats/measurement.hpp"
#include "sim/stats/replications.hpp"

namespace weft::shared_memory {
namespace {

constexpr std::uint64_t warm_up_per_line = 50;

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
  explicit Sampler(const Machine& machine) : machine_(&machine) {}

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
    sample[sending] =
        (machine_->fibres.sent() - std::exchange(last_sent_, machine_->fibres.sent())) / parameters.bandwidth;
    std::ranges::copy(access.times.times, sample.begin() + first_activity);
    return sample;
  }

 private:
  const Machine* machine_;
  Seconds last_time_ = 0;
  Bytes last_sent_ = 0;
};

Estimates estimates_of(const std::function<Estimate(const Mean&)>& estimate, const Estimate& p99) {
  Estimates result{{{"access_time", estimate(mean_access)},
                    {"mips", estimate(mips)},
                    {"read_time", estimate({read_time, reads})},
                    {"write_time", estimate({write_time, writes})},
                    {"access_time_p99", p99},
                    {"network_utilisation", estimate({sending, elapsed})},
                    {"token_wait", estimate({first_activity + static_cast<Column>(Activity::token_wait), accesses})},
                    {"blocked_share", estimate({blocked, accesses})},
                    {"hit_ratio", estimate({hits, accesses})},
                    {"read_ratio", estimate({reads, accesses})}}};
  const auto per_access = [&](Column column) { return estimate({column, accesses}).interval.value().value; };
  ActivityTimes times;
  for (Column i = 0; i < times.times.size(); ++i) times.times[i] = per_access(first_activity + i);
  result.details = times.details({{"private work", per_access(work)}});
  return result;
}

Estimates run_steady(Parameters parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const std::size_t nodes = fabric.nodes.size();
  const bool drawn = parameters.workload == Workload::drawn;
  if (drawn) {
    parameters.ways = nodes;
    parameters.cache_size = (static_cast<double>(nodes) + 0.5) * parameters.line_size;
  }
  // Cold caches look steady long before they are.
  const std::uint64_t lines = drawn ? 1 : std::min(parameters.sets() * parameters.ways, parameters.shared_lines());
  Measurement measurement(settings, {column_count, {mean_access, mips}, access_time, warm_up_per_line * lines * nodes});
  Machine machine(parameters, fabric, engine);
  const auto protocol = protocol_for(machine);
  Random random(settings.seed);
  Sampler sampler(machine);
  start_processors(machine, *protocol,
                   drawn ? drawn_states(machine, *protocol, random) : random_addresses(machine, random), random,
                   [&](const Access& access, Seconds private_work) {
                     measurement.add(sampler(access, private_work));
                     if (measurement.done()) machine.agenda.stop();
                   });
  machine.agenda.run();
  if (!measurement.done()) throw std::logic_error("the processors wait for each other");
  Estimates result =
      estimates_of([&](const Mean& mean) { return measurement.estimate(mean); }, measurement.percentile(0.99));
  result.details.push_back(measurement.warm_up());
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
      Machine machine(parameters, fabric, engine);
      replay(machine, trace, random);
    }
  }

  [[nodiscard]] Estimates estimates(Order order) const {
    Estimates result =
        estimates_of([&](const Mean& mean) { return replays_.estimate(mean); },
                     judged(times_.percentile(0.99, settings_.confidence), replays_.samples(), settings_));
    result.metrics["run_time"] = replays_.estimate({elapsed});
    std::vector<const char*> fixed{"read_ratio"};
    for (const auto& [name, column] : {std::pair{"read_misses", read_misses},
                                       {"write_misses", write_misses},
                                       {"upgrades", upgrades},
                                       {"invalidations", invalidations},
                                       {"dirty_evictions", dirty_evictions},
                                       {"dirty_fetches", dirty_fetches}}) {
      result.metrics[name] = replays_.estimate({column});
      if (order == Order::file) fixed.push_back(name);
    }
    if (order == Order::file) fixed.push_back("hit_ratio");
    for (const char* name : fixed) result.metrics[name].status = Status::exact;
    return result;
  }

 private:
  void replay(Machine& machine, const SpooledTrace& trace, Random& random) {
    const auto protocol = protocol_for(machine);
    Sampler sampler(machine);
    Sample totals{};
    start_processors(machine, *protocol, trace.replay(machine), random,
                     [&](const Access& access, Seconds private_work) {
                       std::ranges::transform(totals, sampler(access, private_work), totals.begin(), std::plus{});
                       times_.add(access.times.total());
                     });
    machine.agenda.run();
    totals[invalidations] = static_cast<double>(machine.invalidations);
    totals[dirty_evictions] = static_cast<double>(machine.dirty_evictions);
    totals[dirty_fetches] = static_cast<double>(machine.dirty_fetches);
    replays_.add(totals, static_cast<std::uint64_t>(totals[accesses]));
  }

  RunSettings settings_;
  Replications replays_;
  Histogram times_;
};

}  // namespace

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  if (parameters.workload != Workload::trace) return run_steady(parameters, fabric, settings, engine);
  return TraceRun(parameters, fabric, settings, engine).estimates(parameters.order);
}

}  // namespace weft::shared_memory
