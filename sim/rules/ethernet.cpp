#include "sim/ethernet/ethernet.hpp"

#include <fmt/format.h>

#include "platforms/path_finder.hpp"
#include "platforms/topologies/servers.hpp"
#include "sim/ethernet/shared_buffers.hpp"

namespace weft::network {
namespace {

bool is_ethernet(const Fabric& fabric, ChannelId id) { return !fabric.servers || !fabric.servers->is_inside(id); }

/// Of all routes, or on a large fabric of a fixed sample.
ethernet::LongestRoute longest_route(const Fabric& fabric, Seconds switch_delay, Bytes packet) {
  constexpr std::size_t most_pairs = 20'000;
  const std::size_t hosts = fabric.nodes.size();
  ethernet::LongestRoute longest;
  Route route;
  for (std::size_t i = 0; i < std::min(hosts * hosts, most_pairs); ++i) {
    const std::size_t pair = hosts * hosts <= most_pairs ? i : mixed(i, 0) % (hosts * hosts);
    route.clear();
    fabric.routing->extend_by_chance(route, fabric.routing->header_for(static_cast<NodeId>(pair / hosts),
                                                                       static_cast<NodeId>(pair % hosts), mixed(i, 1)));
    ethernet::LongestRoute own{-switch_delay};
    for (const ChannelId id : route) {
      if (!is_ethernet(fabric, id)) continue;
      own.latency += fabric.channels[id].delay + switch_delay;
      own.per_byte += 1 / fabric.channels[id].bandwidth;
    }
    if (own.round_trip(packet) > longest.round_trip(packet)) longest = own;
  }
  return longest;
}

ethernet::Design design_without_transport(const Parameters& parameters) {
  return {parameters.read<EthernetSettings>(),
          parameters.framing(),
          {},
          parameters.switch_delay,
          parameters.routing->chooses == RoutingKind::Choosing::by_packet};
}

TimedRule make_ethernet(const Parameters& parameters, const Fabric& fabric, ClockRange range) {
  ethernet::Design design = design_without_transport(parameters);
  const Framing& framing = design.framing;
  const ethernet::LongestRoute longest = longest_route(fabric, parameters.switch_delay, framing.full_packet());
  design.remembers_routes =
      parameters.detail == Method::fast && fabric.routing->is_oblivious() && !parameters.events.any();
  design.round_trip = longest.round_trip(framing.full_packet() + framing.ack);
  design.transport = parameters.transport->make(parameters, longest);

  const Bytes packet = std::min(framing.payload, parameters.message_size);
  // No packet is so small, and the clock must reach to its time-outs.
  range.small_message = std::max(range.small_message, framing.payload / 16);
  range.longest_run = std::max(100 * range.longest_run, 100 * design.settings.timeout.value_or(1.0));
  Timing timing =
      Timing::of(fabric, packet, static_cast<std::size_t>(std::ceil(parameters.message_size / packet)), 1, range);
  timing.mean_size = parameters.message_size;
  timing.pieces = timing.flits;
  timing.slowest_trip += static_cast<double>(timing.scale.ticks(design.round_trip));
  timing.has_transport = true;
  timing.payload_share = fabric.servers ? 1 : framing.payload_share(parameters.message_size);
  return {std::move(timing), [design](const Timing& own) {
            return (own.fabric->servers ? ethernet::between_gpus : ethernet::between_nics)(own, design);
          }};
}

KeyErrors ethernet_errors(const Parameters& parameters, Bytes largest_message) {
  if (parameters.topology.kind == nullptr)
    return {{"switching",
             "ethernet needs topology.kind, as a platform file has no switches to give buffers to; "
             "`topology.kind: graph` reads a list of links"}};
  return parameters.packet_errors(largest_message);
}

KeyErrors buffer_errors(const Parameters& parameters, const Fabric& fabric) {
  const ethernet::Design design = design_without_transport(parameters);
  if (parameters.transport->trims || !design.settings.buffer_size) return {};
  const Bytes least = ethernet::SharedBuffers(fabric, design).least_size();
  if (*design.settings.buffer_size >= least) return {};
  return {{"ethernet.buffer_size", fmt::format("must hold a switch's reserves and headrooms, which take {}",
                                               format_quantity(least, Unit::bytes))}};
}

/// A long message gets what the headers and the transport leave of each link.
PathFinder ethernet_paths(const Parameters& parameters, const Fabric& fabric, bool sprays) {
  const Ratio share = parameters.goodput_share();
  Fabric slower = fabric;
  for (ChannelId id = 0; id < slower.channels.size(); ++id)
    if (is_ethernet(fabric, id)) slower.channels[id].bandwidth *= share;
  return {slower, parameters.switch_delay, sprays};
}

const Registration<SwitchingKind> ethernet_kind({
    .name = "ethernet",
    .own_keys = declarations_of<EthernetSettings>(),
    .shared_keys = {"transport", "packet_size", "switch_delay", "detail"},
    .piece = SwitchingKind::Piece::packet,
    .follows_events = true,
    .errors = ethernet_errors,
    .errors_on = buffer_errors,
    .simulated_size = [](const Parameters& parameters) { return parameters.packet_size; },
    .path_finder = ethernet_paths,
    .make = make_ethernet,
});

}  // namespace
}  // namespace weft::network
