#include "platforms/systems/network.hpp"

#include <algorithm>
#include <iterator>
#include <sstream>

#include <fnmatch.h>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/platform.hpp"
#include "platforms/routings/route_table.hpp"
#include "platforms/routings/server_routing.hpp"
#include "platforms/topologies/failures.hpp"

namespace weft::network {
namespace {

/// Every route is written out, which takes the square of the hosts.
constexpr std::size_t most_hosts = 8192;
/// In the whole fabric. It bounds the memory.
constexpr double most_buffers = 2e7;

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

std::shared_ptr<const NamedTopology> named_topology(const Parameters& parameters) {
  return with_failures(parameters.topology.kind->make(parameters), parameters.topology);
}

/// Null unless the keys ask for them.
std::shared_ptr<const Servers> servers_on(const NamedTopology& topology, const Parameters& parameters) {
  if (!parameters.servers.are_built()) return nullptr;
  const auto rail = parameters.topology.kind->hosts_per_rail;
  return std::make_shared<Servers>(parameters.servers, *topology.graph,
                                   rail != nullptr ? std::optional(rail(parameters)) : std::nullopt);
}

}  // namespace

Platform platform(const Parameters& parameters) {
  const auto topology = named_topology(parameters);
  const auto servers = servers_on(*topology, parameters);
  return servers ? servers->graph().platform() : topology->graph->platform();
}

Values defaults_in_files(const Parameters& parameters) {
  const TopologyKind* kind = parameters.topology.kind;
  return kind != nullptr && kind->defaults_in_files != nullptr ? kind->defaults_in_files(parameters) : Values{};
}

Fabric named_fabric(const Parameters& parameters) {
  const auto topology = named_topology(parameters);
  const auto servers = servers_on(*topology, parameters);
  Fabric fabric = servers ? servers->graph().fabric() : topology->graph->fabric();
  for (ChannelId id = 0; id < fabric.channels.size(); ++id)
    fabric.channels[id].bandwidth *=
        servers && servers->is_inside(id) ? servers->efficiency : parameters.topology.efficiency;
  fabric.routing = parameters.routing->make(parameters, topology);
  if (servers) fabric.routing = std::make_shared<ServerRouting>(servers, fabric.routing);
  fabric.layout = servers ? HostLayout{.has_switches = true} : topology->layout();
  fabric.servers = servers;
  fabric.topology = topology;
  return fabric;
}

Fabric with_virtual_channels(const Parameters& parameters, const Fabric& fabric) {
  return fabric.topology || !parameters.has_virtual_channels() ? fabric
                                                               : parameters.switching->add_virtual_channels(fabric);
}

std::uint32_t virtual_channels(const Parameters& parameters, const Fabric& fabric) {
  return static_cast<std::uint32_t>(parameters.virtual_channels.value_or(fabric.routing->classes()));
}

std::size_t buffer_flits(const Parameters& parameters, const Fabric& fabric) {
  if (parameters.switching->enough_flits == nullptr) return 1;
  return parameters.buffer_flits ? *parameters.buffer_flits : parameters.switching->enough_flits(parameters, fabric);
}

PathFinder path_finder(const Parameters& parameters, const Fabric& fabric, bool sprays) {
  if (const auto own = parameters.switching->path_finder) return own(parameters, fabric, sprays);
  return {fabric,
          std::ranges::count(parameters.switching->shared_keys, "switch_delay") > 0 ? parameters.switch_delay : 0,
          sprays};
}

KeyErrors switching_errors(const Parameters& parameters, const Fabric& fabric) {
  if (const auto check = parameters.switching->errors_on)
    if (KeyErrors found = check(parameters, fabric); !found.empty()) return found;
  if (const auto lossy = std::ranges::find_if(fabric.channels, [](const Channel& each) { return each.loss > 0; });
      lossy != fabric.channels.end() && !parameters.has_transport())
    return {{"switching", fmt::format("the link {} loses packets, which needs `ethernet`", lossy->name)}};
  if (!parameters.has_virtual_channels()) return {};
  const Fabric ready = with_virtual_channels(parameters, fabric);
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
  Values values{{"host_link.bandwidth", topology.host_link.bandwidth},
                {"host_link.latency", topology.host_link.latency},
                {"virtual_channels",
                 static_cast<double>(virtual_channels(parameters, with_virtual_channels(parameters, fabric)))},
                {"buffer_flits", static_cast<double>(buffer_flits(parameters, fabric))},
                {"servers", static_cast<double>(fabric.nodes.size()) / parameters.servers.gpus},
                {"server.nics", static_cast<double>(parameters.servers.nics)},
                {"load", parameters.load.value_or(0)},
                {"traffic.share", parameters.traffic.share()}};
  if (const auto own = topology.kind != nullptr ? topology.kind->derived_values : nullptr)
    values.merge(own(parameters));
  if (const auto own = parameters.switching->derived_values) values.merge(own(parameters, fabric));
  if (const auto own = parameters.workload.kind->derived_values) values.merge(own(parameters, fabric.nodes.size()));
  return values;
}

std::map<std::string, double> counts_of(const Fabric& fabric) {
  std::map<std::string, double> metrics{{"hosts", fabric.nodes.size()}};
  if (const auto& named = fabric.topology) {
    const std::size_t planes = fabric.routing->planes();
    const std::size_t free_ports = fabric.servers ? named->graph->hosts() - fabric.servers->all_nics() : 0;
    metrics.insert({{"switches", planes * named->switches()},
                    {"cables", planes * (named->graph->cables() - free_ports)},
                    {"diameter", named->diameter()}});
  }
  return metrics;
}

std::map<std::string, double> exact_metrics(const Parameters& parameters, const Fabric& fabric) {
  std::map<std::string, double> metrics = counts_of(fabric);
  if (const auto own = parameters.workload.kind->exact_metrics) metrics.merge(own(parameters, fabric.hosts()));
  return metrics;
}

std::shared_ptr<const Routing> routing_without(const Parameters& parameters, const Fabric& fabric,
                                               const Route& cables) {
  const auto routing = parameters.routing->make(parameters, without_cables(fabric.topology, cables));
  return fabric.servers ? std::make_shared<ServerRouting>(fabric.servers, routing) : routing;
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
