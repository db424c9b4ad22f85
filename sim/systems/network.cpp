#include "sim/systems/network.hpp"

#include "platforms/systems/network.hpp"
#include "sim/cut_through/cut_through.hpp"
#include "sim/flow/flow.hpp"
#include "sim/messages/program_run.hpp"
#include "sim/router/router.hpp"
#include "sim/stats/estimate.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {

std::pair<Timing, SwitchingRule> switching_of(const Parameters& parameters, const Fabric& fabric, ClockRange range) {
  if (parameters.switching == Rule::router) {
    const RouterDesign design{parameters.router, virtual_channels(parameters, fabric),
                              static_cast<std::int32_t>(buffer_flits(parameters, fabric))};
    return {router_timing(fabric, parameters.flit_size(), parameters.flits(), design),
            [design, rule = parameters.detail == Method::plain ? plain_router : router](const Timing& timing) {
              return rule(timing, design);
            }};
  }
  if (parameters.switching == Rule::cut_through) {
    const CutThroughDesign design{parameters.cut_through, virtual_channels(parameters, fabric),
                                  parameters.routing != RoutingKind::minimal && parameters.routing != RoutingKind::ecmp,
                                  !parameters.message_sizes.empty()};
    return {cut_through_timing(fabric, parameters.message_size, design, range),
            [design, rule = parameters.detail == Method::plain ? plain_cut_through : cut_through](
                const Timing& timing) { return rule(timing, design); }};
  }
  if (parameters.switching == Rule::flow) {
    const FlowDesign design{parameters.cut_through.switch_delay, sprays(parameters),
                            parameters.detail == Method::plain};
    return {Timing::of(fabric, parameters.message_size, 1, 1, range),
            [design](const Timing& timing) { return flow_switching(timing, design); }};
  }
  // Only the plain rules can choose their way by the queues.
  const bool is_oblivious = fabric.routing->is_oblivious();
  if (parameters.switching == Rule::store_and_forward)
    return {Timing::of(fabric, parameters.flit_size(), 1, std::numeric_limits<std::int32_t>::max(), range),
            is_oblivious ? store_and_forward : store_and_forward_limited};
  Timing timing =
      Timing::of(fabric, parameters.flit_size(), parameters.flits(), buffer_flits(parameters, fabric), range);
  timing.defers_flight = true;
  return {timing, is_oblivious ? wormhole : flit_by_flit};
}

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
  const Seconds per_message =
      std::ranges::max(fabric.channels, {}, &Channel::delay).delay + parameters.cut_through.switch_delay;
  const BytesPerSecond slowest = std::ranges::min(fabric.channels, {}, &Channel::bandwidth).bandwidth;
  const auto hops = static_cast<double>(fabric.routing->most_hops());
  return totals.waiting + hops * (totals.messages * per_message + totals.bytes / slowest);
}

/// The usual message is that of the background, if there is one, and else the program's own.
std::pair<Timing, SwitchingRule> switching_for(const Program::Totals& totals, Parameters parameters,
                                               const Fabric& fabric) {
  const Bytes mean = std::max(1.0, totals.bytes / std::max(1.0, totals.messages));
  ClockRange range{std::min(mean, small_packet), longest_run(totals, parameters, fabric)};
  if (parameters.has_traffic()) {
    range.small_message = std::min(range.small_message, small_message_of_traffic(parameters));
    return switching_of(at_mean_size(parameters), fabric, range);
  }
  parameters.message_size = mean;
  return switching_of(parameters, fabric, range);
}

TrafficRun traffic_run(const Parameters& parameters, const Fabric& fabric, const Fabric& ready, std::uint64_t seed) {
  auto [timing, rule] = switching_of(at_mean_size(parameters), ready, {small_message_of_traffic(parameters)});
  timing.mean_size = mean_padded_size(parameters);
  timing.seed = seed;
  const Hosts hosts = fabric.hosts();
  return {std::move(timing),          rule, traffic(parameters, hosts),
          rate_of(parameters, hosts), {},   parameters.lists_channels};
}

Estimates run_traffic(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const Fabric ready = equipped(parameters, fabric);
  Estimates result = weft::simulate(traffic_run(parameters, fabric, ready, settings.seed), settings, engine);
  Estimate accepted = scaled(result.metrics.at("throughput"), 1 / rate_at_full_load(parameters, fabric.hosts()));
  // Only a host of a platform file can have several links.
  if (auto& share = accepted.interval; share && fabric.is_named())
    share = {std::min(share->value, 1.0), std::min(share->low, 1.0), std::min(share->high, 1.0)};
  result.metrics["accepted_load"] = accepted;
  return result;
}

bool has_chance(const Parameters& parameters) {
  if (parameters.workload.is_placed_at_random() || parameters.has_traffic()) return true;
  if (parameters.switching == Rule::flow && sprays(parameters)) return false;
  return parameters.routing != RoutingKind::minimal || parameters.topology.ties == Ties::random;
}

LoneTime lone_time(const Parameters& parameters, const PathFinder& paths, const MessagePath& path, Bytes size) {
  const Seconds slowest = size / paths.lone_rate(path);
  const Seconds first = path.shares.empty() ? 0 : size / paths.capacity(path.shares.front().bundle);
  if (parameters.switching != Rule::store_and_forward) return {slowest, slowest, path.latency};
  Seconds all = size / path.ceiling;
  for (const Share& share : path.shares) all += size / paths.capacity(share.bundle);
  return {first, all, path.latency};
}

Estimate bus_bandwidth(Estimate time, const Collective& collective) {
  if (!time.is_tentative()) time.note.clear();
  if (!time.interval) return time;
  if (time.interval->low == 0) return never_seen();
  const auto [value, low, high] = *time.interval;
  time.interval = Interval{1 / value, 1 / high, 1 / low}.times(collective.bus_size());
  return time;
}

Estimates run_program(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const Program program(parameters.workload, fabric.nodes);
  const Fabric ready = equipped(parameters, fabric);
  // A sweep of sizes is checked at its first point alone.
  const Program::Totals totals = program.totals();
  for (const auto& [key, reason] : parameters.size_objections(totals.largest)) refuse("{}: {}", key, reason);

  PathFinder paths = path_finder(parameters, fabric, sprays(parameters));
  const auto alone = [&](const Message& message, const Header& header) {
    return lone_time(parameters, paths, paths.path_of(header), message.size);
  };
  auto [timing, rule] = switching_for(totals, parameters, ready);
  if (parameters.has_traffic()) timing.mean_size = mean_padded_size(parameters);
  ProgramRun run{&program, std::move(timing), rule, alone, has_chance(parameters), {}, parameters.lists_channels};
  if (parameters.has_traffic()) run.background = traffic_run(parameters, fabric, ready, settings.seed);
  Estimates result = weft::simulate(run, settings, engine);
  if (const Collective* collective = program.collective())
    result.metrics["bus_bandwidth"] = bus_bandwidth(result.metrics.at("completion_time"), *collective);
  return result;
}

}  // namespace

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  Estimates result = (parameters.workload.has_end() ? run_program : run_traffic)(parameters, fabric, settings, engine);
  for (const auto& [metric, value] : exact_metrics(fabric))
    result.metrics[metric] = {Status::exact, 0, Interval::around(value, 0)};
  return result;
}

}  // namespace weft::network
