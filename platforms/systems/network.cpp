#include "platforms/systems/network.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include <fnmatch.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/graph_files/formats.hpp"
#include "platforms/platform.hpp"
#include "platforms/router_clock.hpp"
#include "platforms/routings/named_routings.hpp"
#include "platforms/routings/rising_classes.hpp"
#include "platforms/routings/route_table.hpp"

namespace weft::network {
namespace {

/// Every route is written out, which takes the square of the hosts.
constexpr std::size_t most_hosts = 8192;
/// In the whole fabric. It bounds the memory.
constexpr double most_buffers = 2e7;
constexpr Ratio nearly_full = 0.95;
constexpr double least_router_buffer = 8;
/// No run has so many flits on one wire.
constexpr double most_enough_flits = 1e9;

std::vector<std::size_t> hosts_matching(const std::string& typed, const PlatformContents& platform) {
  std::istringstream words(typed.empty() ? "*" : replaced(typed, ",", " "));
  std::vector<bool> chosen(platform.hosts.size());
  for (std::string pattern; words >> pattern;) {
    bool found = false;
    for (std::size_t host = 0; host < chosen.size(); ++host)
      if (fnmatch(pattern.c_str(), platform.hosts[host].name.c_str(), FNM_CASEFOLD) == 0) chosen[host] = found = true;
    if (!found && !chosen.empty())
      refuse("hosts: {} matches no host; it takes *, ? and [0-3] as a shell does, and the first host is {}",
             excerpt(pattern), platform.hosts.front().name);
  }
  std::vector<std::size_t> hosts;
  for (std::size_t host = 0; host < chosen.size(); ++host)
    if (chosen[host]) hosts.push_back(host);
  return hosts;
}

std::shared_ptr<const Routing> routing_over(const SharedTopology& topology, const Parameters& parameters) {
  switch (parameters.routing) {
    case RoutingKind::minimal: return shortest_routing(topology, Paths::one);
    case RoutingKind::adaptive: return adaptive_routing(topology);
    case RoutingKind::valiant: return valiant_routing(topology);
    case RoutingKind::ugal: return ugal_routing(topology, parameters.ugal_threshold);
    default: return shortest_routing(topology, Paths::all);
  }
}

/// A buffer must hold the flits that are sent while a credit comes back, or else its link stands idle.
struct CreditLoop {
  double flits = 1;
  std::string channel{};
};

CreditLoop longest_credit_loop(const Parameters& parameters, const Fabric& fabric) {
  const RouterClock clock(fabric, parameters.flit_size());
  const auto in_routers = static_cast<double>(parameters.router.pipeline() + parameters.router.credit_delay + 1);
  CreditLoop longest;
  for (const Channel& channel : fabric.channels) {
    if (!channel.is_cable() || channel.is_fat_pipe) continue;
    // A wormhole switch takes no time, and needs no second flit of buffer for a wire that is a small part of one.
    const double flits = parameters.switching == Rule::router
                             ? 1 + (2 * clock.latency(channel) + in_routers) / clock.period(channel)
                             : (1 + 2 * channel.delay / channel.sending_time(parameters.flit_size())) * nearly_full;
    if (flits > longest.flits) longest = {std::ceil(flits), channel.name};
  }
  return longest;
}

Objections wormhole_misfits(const Parameters& parameters, const Fabric& fabric) {
  if (fabric.routing->classes() > 1)
    return {{"switching", fmt::format("`wormhole` has no virtual channels, and this routing needs {} here, or it can "
                                      "deadlock; take `router` or `cut-through`",
                                      fabric.routing->classes())}};
  const CreditLoop loop = longest_credit_loop(parameters, fabric);
  if (!parameters.buffer_flits || static_cast<double>(*parameters.buffer_flits) >= loop.flits) return {};
  return {
      {"buffer_flits",
       fmt::format("the latency of {} needs a buffer of {:.0f} flits, and `wormhole` does not follow the credits that "
                   "a smaller one waits for; take `switching: router`, or leave the key out",
                   loop.channel, loop.flits)}};
}

}  // namespace

Platform platform(const Parameters& parameters) { return named_topology(parameters.topology)->graph->platform(); }

Values defaults_in_files(const Parameters& parameters) {
  const TopologySettings& topology = parameters.topology;
  if (topology.kind != TopologyKind::graph || format_of(topology) != GraphFormat::htsim) return {};
  return {{"switch_delay", 0.0}};
}

Fabric named_fabric(const Parameters& parameters) {
  const SharedTopology topology = named_topology(parameters.topology);
  const SwitchGraph& graph = *topology->graph;
  Fabric fabric = graph.wire(graph.platform());
  fabric.routing = routing_over(topology, parameters);
  fabric.layout = topology->layout();
  fabric.counts = {graph.switches(), graph.cables(), topology->diameter()};
  return fabric;
}

Fabric equipped(const Parameters& parameters, const Fabric& fabric) {
  if (fabric.is_named() || !parameters.has_virtual_channels()) return fabric;
  return parameters.switching == Rule::router ? with_routers(fabric) : with_rising_classes(fabric);
}

std::uint32_t virtual_channels(const Parameters& parameters, const Fabric& fabric) {
  return static_cast<std::uint32_t>(parameters.virtual_channels.value_or(fabric.routing->classes()));
}

std::size_t buffer_flits(const Parameters& parameters, const Fabric& fabric) {
  if (parameters.buffer_flits) return *parameters.buffer_flits;
  const double least = parameters.switching == Rule::router ? least_router_buffer : 1;
  return static_cast<std::size_t>(std::clamp(longest_credit_loop(parameters, fabric).flits, least, most_enough_flits));
}

PathFinder path_finder(const Parameters& parameters, const Fabric& fabric, bool sprays) {
  if (parameters.switching == Rule::store_and_forward) return {fabric, 0, sprays};
  if (parameters.switching != Rule::router) return {fabric, parameters.cut_through.switch_delay, sprays};
  const RouterClock clock(fabric, parameters.flit_size());
  Fabric in_cycles = fabric;
  for (Channel& channel : in_cycles.channels) channel.delay = clock.latency(channel) * clock.cycle();
  const double pipeline = static_cast<double>(parameters.router.pipeline()) / parameters.router.internal_speedup;
  return {in_cycles, pipeline * clock.cycle(), sprays};
}

bool sprays(const Parameters& parameters) {
  const bool cuts_messages = parameters.switching == Rule::cut_through || parameters.switching == Rule::flow;
  return cuts_messages && parameters.routing == RoutingKind::spray;
}

Objections switching_misfits(const Parameters& parameters, const Fabric& fabric) {
  if (parameters.switching == Rule::store_and_forward || parameters.switching == Rule::flow) return {};
  if (parameters.switching == Rule::wormhole) return wormhole_misfits(parameters, fabric);
  for (const Channel& channel : fabric.channels)
    if (parameters.switching == Rule::router && (channel.is_fat_pipe || channel.is_limiter()))
      return {{"switching", fmt::format("`router` needs a buffer at the end of each link, and {} is a {}", channel.name,
                                        channel.is_limiter() ? "limiter" : "fat pipe")}};
  const Fabric ready = equipped(parameters, fabric);
  const VcClass needed = ready.routing->classes();
  if (needed > most_virtual_channels)
    return {{"routing", fmt::format("needs more than the limit of {} virtual channels here", most_virtual_channels)}};
  const std::uint32_t given = virtual_channels(parameters, ready);
  if (given < needed)
    return {{"virtual_channels",
             fmt::format("the routing needs at least {} here, or it can deadlock; got {}", needed, given)}};
  if (const auto buffers = static_cast<double>(given * ready.channels.size()); buffers > most_buffers)
    return {{"virtual_channels", fmt::format("gives {:.0f} buffers, and the limit is {:.0f}", buffers, most_buffers)}};
  return {};
}

Values derived_values(const Parameters& parameters, const Fabric& fabric) {
  const TopologySettings& topology = parameters.topology;
  const std::size_t ranks = fabric.nodes.size() / parameters.workload.collective.groups;
  Bytes buffer = 0;
  for (const Channel& channel : fabric.channels)
    if (channel.is_cable()) buffer = std::max(buffer, parameters.cut_through.room(channel.bandwidth, channel.delay, 1));
  return {{"host_link.bandwidth", topology.host_link.bandwidth},
          {"host_link.latency", topology.host_link.latency},
          {"global_link.bandwidth", topology.global_link.bandwidth},
          {"global_link.latency", topology.global_link.latency},
          {"topology.pods", static_cast<double>(topology.pods())},
          {"topology.groups", static_cast<double>(topology.groups())},
          {"virtual_channels", static_cast<double>(virtual_channels(parameters, equipped(parameters, fabric)))},
          {"buffer_size", buffer},
          {"buffer_flits", parameters.has_flits() ? static_cast<double>(buffer_flits(parameters, fabric)) : 1},
          {"load", parameters.load.value_or(0)},
          {"traffic.share", parameters.traffic.share()},
          {"collective.ranks", static_cast<double>(ranks)}};
}

std::map<std::string, double> exact_metrics(const Fabric& fabric) {
  std::map<std::string, double> metrics{{"hosts", fabric.nodes.size()}};
  if (const auto& counts = fabric.counts)
    metrics.insert({{"switches", counts->switches}, {"cables", counts->cables}, {"diameter", counts->diameter}});
  return metrics;
}

Fabric survey(const Parameters& parameters, const PlatformContents& platform) {
  const std::vector<std::size_t> hosts = hosts_matching(parameters.hosts, platform);
  const std::string count = fmt::format("has {} host{}{}", hosts.size(), hosts.size() == 1 ? "" : "s",
                                        parameters.hosts.empty() ? "" : " under `hosts`");
  if (hosts.size() < 2) refuse("{}, and messages need at least 2", count);
  if (hosts.size() > most_hosts) refuse("{}, and the limit is {}; pick some with `hosts`", count, most_hosts);
  return fabric_between(platform, hosts);
}

}  // namespace weft::network
