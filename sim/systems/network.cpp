#include "sim/systems/network.hpp"

#include "platforms/systems/network.hpp"
#include "sim/messages/program_run.hpp"
#include "sim/stats/estimate.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {
namespace {

/// A program's mean size may hide many messages that are this small.
constexpr Bytes small_packet = 4096;

/// Under heavy-tailed sizes, most messages are far smaller than the mean.
Bytes small_message_of_traffic(const Parameters& parameters) {
  const MessageSizes sizes = sizes_of(parameters);
  return std::max(sizes.quantile(0.5), sizes.mean() / 1000);
}

/// No run is longer than one in which nothing overlaps, and every hop is over the worst link.
Seconds longest_run(const Program::Totals& totals, const Parameters& parameters, const Fabric& fabric) {
  const Seconds per_message = std::ranges::max(fabric.channels, {}, &Channel::delay).delay + parameters.switch_delay;
  const BytesPerSecond slowest = std::ranges::min(fabric.channels, {}, &Channel::bandwidth).bandwidth;
  const auto hops = static_cast<double>(fabric.routing->most_hops());
  return totals.waiting + hops * (totals.messages * per_message + totals.bytes / slowest);
}

/// The usual message is that of the background, if there is one, and else the program's own.
TimedRule switching_for(const Program::Totals& totals, Parameters parameters, const Fabric& fabric,
                        const Disturbances* events) {
  const Bytes mean = std::max(1.0, totals.bytes / std::max(1.0, totals.messages));
  ClockRange range{std::min(mean, small_packet), longest_run(totals, parameters, fabric)};
  if (events != nullptr) range.longest_run = events->longest_run(range.longest_run);
  if (parameters.has_traffic()) {
    range.small_message = std::min(range.small_message, small_message_of_traffic(parameters));
    return parameters.switching->make(at_mean_size(parameters), fabric, range);
  }
  parameters.message_size = mean;
  return parameters.switching->make(parameters, fabric, range);
}

TrafficRun traffic_run(const Parameters& parameters, const Fabric& fabric, const Fabric& ready, std::uint64_t seed) {
  auto [timing, rule] =
      parameters.switching->make(at_mean_size(parameters), ready, {small_message_of_traffic(parameters)});
  timing.mean_size = mean_padded_size(parameters);
  timing.seed = seed;
  const Hosts hosts = fabric.hosts();
  return {std::move(timing),          rule, traffic(parameters, hosts),
          rate_of(parameters, hosts), {},   parameters.lists_channels};
}

Estimates run_traffic(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const Fabric ready = with_virtual_channels(parameters, fabric);
  Estimates result = weft::simulate(traffic_run(parameters, fabric, ready, settings.seed), settings, engine);
  Estimate accepted = scaled(result.metrics.at("throughput"), 1 / rate_at_full_load(parameters, fabric.hosts()));
  // A host of a platform file can have several links, and a GPU has one beside its NIC.
  if (auto& share = accepted.interval; share && fabric.topology && !fabric.servers)
    share = {std::min(share->value, 1.0), std::min(share->low, 1.0), std::min(share->high, 1.0)};
  result.metrics["accepted_load"] = accepted;
  return result;
}

bool has_chance(const Parameters& parameters, const Program& program) {
  if (program.has_chance() || parameters.has_traffic() || parameters.events.mtbf) return true;
  // There the run itself tells.
  if (parameters.has_transport()) return parameters.topology.ties == Ties::random;
  if (parameters.switching->piece == SwitchingKind::Piece::fluid && parameters.sprays()) return false;
  return parameters.routing->chooses != RoutingKind::Choosing::never || parameters.topology.ties == Ties::random;
}

LoneTime lone_time(const Parameters& parameters, const PathFinder& paths, const MessagePath& path, Bytes size) {
  const Seconds slowest = size / paths.lone_rate(path);
  const Seconds first = path.shares.empty() ? 0 : size / paths.capacity(path.shares.front().bundle);
  if (parameters.has_transport())
    return {slowest, slowest + paths.time_in_stores(path, std::min(size, parameters.packet_size)), path.latency};
  if (parameters.switching->piece != SwitchingKind::Piece::stored_message) return {slowest, slowest, path.latency};
  Seconds all = size / path.ceiling;
  for (const Share& share : path.shares) all += size / paths.capacity(share.bundle);
  return {first, all, path.latency};
}

Estimate per_time(double amount, Estimate time) {
  if (!time.is_tentative) time.note.clear();
  if (!time.interval) return time;
  if (time.interval->low == 0) return never_seen();
  const auto [value, low, high] = *time.interval;
  time.interval = Interval{1 / value, 1 / high, 1 / low}.times(amount);
  return time;
}

Estimates run_program(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const auto program = parameters.workload.kind->make(parameters, fabric.hosts());
  const Fabric ready = with_virtual_channels(parameters, fabric);
  // A sweep of sizes is checked at its first point alone.
  for (const auto& [key, reason] : program->size_errors()) refuse("{}: {}", key, reason);
  const Program::Totals totals = program->totals();
  for (const auto& [key, reason] : parameters.size_errors(totals.largest)) refuse("{}: {}", key, reason);

  PathFinder paths = path_finder(parameters, fabric, parameters.sprays());
  const auto alone = [&](const Message& message, const Header& header) {
    return lone_time(parameters, paths, paths.path_of(header), message.size);
  };
  const auto events = parameters.events.any() ? std::make_unique<Disturbances>(parameters, fabric) : nullptr;
  auto [timing, rule] = switching_for(totals, parameters, ready, events.get());
  if (parameters.has_traffic()) timing.mean_size = mean_padded_size(parameters);
  ProgramRun run{
      program.get(), std::move(timing), rule, alone, has_chance(parameters, *program), {}, parameters.lists_channels,
      events.get()};
  if (parameters.has_traffic()) run.background = traffic_run(parameters, fabric, ready, settings.seed);
  Estimates result = weft::simulate(run, settings, engine);
  for (const auto& [metric, amount] : program->amounts())
    result.metrics[metric] = per_time(amount, result.metrics.at("completion_time"));
  return result;
}

}  // namespace

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  auto run = parameters.workload.kind->simulate;
  if (run == nullptr) run = parameters.workload.has_end() ? run_program : run_traffic;
  Estimates result = run(parameters, fabric, settings, engine);
  for (const auto& [metric, value] : exact_metrics(parameters, fabric))
    result.metrics[metric] = {Status::exact, 0, Interval::around(value, 0)};
  return result;
}

}  // namespace weft::network
