#include "sim/systems/network.hpp"

#include "platforms/systems/network.hpp"
#include "sim/cut_through/cut_through.hpp"
#include "sim/messages/traffic_run.hpp"
#include "sim/router/router.hpp"
#include "sim/stats/estimate.hpp"
#include "workloads/systems/network.hpp"

namespace weft::network {

std::pair<Timing, SwitchingRule> switching_of(const Parameters& parameters, const Fabric& fabric) {
  if (parameters.switching == Rule::router) {
    const RouterDesign design{parameters.router, virtual_channels(parameters, fabric),
                              static_cast<std::int32_t>(parameters.buffer_flits)};
    return {router_timing(fabric, parameters.flit_size(), parameters.flits(), design),
            [design, rule = parameters.detail == Method::plain ? plain_router : router](const Timing& timing) {
              return rule(timing, design);
            }};
  }
  if (parameters.switching == Rule::cut_through) {
    const CutThroughDesign design{parameters.cut_through, virtual_channels(parameters, fabric),
                                  parameters.routing != RoutingKind::minimal && parameters.routing != RoutingKind::ecmp,
                                  !parameters.message_sizes.empty()};
    return {cut_through_timing(fabric, parameters.message_size, design),
            [design, rule = parameters.detail == Method::plain ? plain_cut_through : cut_through](
                const Timing& timing) { return rule(timing, design); }};
  }
  // Only the plain rules can choose their way by the queues.
  const bool is_oblivious = fabric.routing->is_oblivious();
  if (parameters.switching == Rule::store_and_forward)
    return {Timing::of(fabric, parameters.flit_size(), 1, std::numeric_limits<std::int32_t>::max()),
            is_oblivious ? store_and_forward : store_and_forward_limited};
  Timing timing = Timing::of(fabric, parameters.flit_size(), parameters.flits(), parameters.buffer_flits);
  timing.defers_flight = true;
  return {timing, is_oblivious ? wormhole : flit_by_flit};
}

Estimates simulate(const Parameters& parameters, const Fabric& fabric, const RunSettings& settings, Engine& engine) {
  const Hosts hosts = fabric.hosts();
  const Fabric ready = equipped(parameters, fabric);
  auto [timing, rule] = switching_of(at_mean_size(parameters), ready);
  timing.mean_size = mean_padded_size(parameters);
  timing.seed = settings.seed;
  Estimates result = weft::simulate(
      {std::move(timing), rule, traffic(parameters, hosts), rate_of(parameters, hosts), {}, parameters.lists_channels},
      settings, engine);
  Estimate accepted = scaled(result.metrics.at("throughput"), 1 / rate_at_full_load(parameters, hosts));
  // Only a host of a platform file can have several links.
  if (auto& share = accepted.interval; share && fabric.is_named())
    share = {std::min(share->value, 1.0), std::min(share->low, 1.0), std::min(share->high, 1.0)};
  result.metrics["accepted_load"] = accepted;
  for (const auto& [metric, value] : exact_metrics(fabric))
    result.metrics[metric] = {Status::exact, 0, Interval::around(value, 0)};
  return result;
}

}  // namespace weft::network
