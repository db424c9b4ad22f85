#include "core/topology_settings.hpp"

#include <fmt/format.h>

namespace weft {
namespace {

std::vector<std::string> any_topology() {
  std::vector<std::string> names{TopologyKind::key};
  for (const TopologyKind& kind : registered<TopologyKind>()) names.push_back(kind.name);
  return names;
}

LinkSpeed declare_link(ParameterReader& read) {
  return {read.quantity({.key = "link.bandwidth",
                         .unit = Unit::bytes_per_second,
                         .preset = "400 Gb/s",
                         .range = positive,
                         .role = Role::link,
                         .help = "Bandwidth of each link of a named topology, each way",
                         .only_under = any_topology()}),
          read.quantity({.key = "link.latency",
                         .unit = Unit::seconds,
                         .preset = "0 ns",
                         .role = Role::link,
                         .help = "Latency of each link of a named topology",
                         .only_under = any_topology()})};
}

}  // namespace

LinkSpeed LinkSpeed::usual(const Values& given) {
  ParameterReader read(given);
  return declare_link(read);
}

LinkSpeed LinkSpeed::declare(ParameterReader& read, const std::string& group, const std::string& which, LinkSpeed usual,
                             const std::vector<std::string>& only_under) {
  return {read.optional_quantity({.key = group + ".bandwidth",
                                  .unit = Unit::bytes_per_second,
                                  .range = positive,
                                  .role = Role::link,
                                  .help = "In place of `link.bandwidth`, " + which,
                                  .only_under = only_under})
              .value_or(usual.bandwidth),
          read.optional_quantity({.key = group + ".latency",
                                  .unit = Unit::seconds,
                                  .role = Role::link,
                                  .help = "In place of `link.latency`, " + which,
                                  .only_under = only_under})
              .value_or(usual.latency)};
}

KeyErrors count_errors(const std::string& key, double hosts, double cables) {
  if (hosts < 2) return {{key, "gives 1 host, and messages need at least 2"}};
  if (hosts > most_named_hosts)
    return {{key, fmt::format("gives {:.6g} hosts, and the limit is {}", hosts, most_named_hosts)}};
  if (cables > most_named_cables)
    return {
        {key, fmt::format("gives {:.0f} links between switches, and the limit is {:.0f}", cables, most_named_cables)}};
  return {};
}

TopologySettings TopologySettings::declare(ParameterReader& read) {
  TopologySettings result{
      .kind = choose<TopologyKind>(
          read, {.role = Role::shape, .help = "A topology by name, in place of `platform`", .in_place_of = "platform"}),
      .size = read.text(shared_among<TopologyKind>({.key = "topology.size",
                                                    .preset = "8x8",
                                                    .role = Role::shape,
                                                    .help = "Switches in each dimension: 8x8, 4x4x4 or 16"})),
      .hosts_per_switch =
          read.integer(shared_among<TopologyKind>({.key = "topology.hosts_per_switch",
                                                   .preset = "1",
                                                   .range = {1, 4096},
                                                   .role = Role::shape,
                                                   .help = "Hosts on each switch, except in a fat tree"})),
      .ports = read.integer(shared_among<TopologyKind>(
          {.key = "topology.ports",
           .preset = "8",
           .range = {2, 4096},
           .role = Role::shape,
           .help = "Ports of each switch of a fat tree. Under `rails` the default is 64",
           .preset_under =
               OtherPreset{TopologyKind::key, names_of_kinds<TopologyKind>(&TopologyKind::hosts_per_rail), "64"}})),
      .taper = read.quantity(
          shared_among<TopologyKind>({.key = "topology.taper",
                                      .preset = "1",
                                      .range = positive,
                                      .role = Role::shape,
                                      .help = "Oversubscription of a fat tree: a leaf's hosts per link up"})),
      .ties = read.choice<Ties>(shared_among<TopologyKind>(
          {.key = "topology.ties",
           .preset = "widest",
           .choices = {"widest", "spread", "random", "first"},
           .role = Role::shape,
           .help = "How `minimal` picks among equally short ways. `spread` takes no heed of their speeds"})),
      .host_order = read.choice<HostOrder>(shared_among<TopologyKind>(
          {.key = "topology.host_order",
           .preset = "by-switch",
           .choices = {"by-switch", "floor-plan"},
           .role = Role::shape,
           .help = "`floor-plan` numbers hosts row by row, with a square of them on each switch"})),
      .failed_links = read.quantity({.key = "failures.links",
                                     .unit = Unit::ratio,
                                     .preset = "0",
                                     .role = Role::shape,
                                     .help = "Links between switches that are taken out: a share below 1, or a count",
                                     .only_under = any_topology(),
                                     .is_share_or_count = true}),
      .failed_switches = read.quantity({.key = "failures.switches",
                                        .unit = Unit::ratio,
                                        .preset = "0",
                                        .role = Role::shape,
                                        .help = "The same of the switches that have no hosts",
                                        .only_under = any_topology(),
                                        .is_share_or_count = true}),
      .failure_seed = read.integer({.key = "failures.seed",
                                    .preset = "1",
                                    .range = {.high = 0x1p53 - 1},
                                    .role = Role::shape,
                                    .help = "Draws what has failed. With one seed, a larger set contains a smaller one",
                                    .only_under = any_topology()}),
      .efficiency = read.quantity({.key = "link.efficiency",
                                   .unit = Unit::ratio,
                                   .preset = "1",
                                   .range = efficiency_range,
                                   .role = Role::link,
                                   .help = "The share of the bandwidth of the topology's links that carries payload",
                                   .only_under = any_topology()}),
      .link = declare_link(read),
      .host_link = {},
  };
  result.host_link =
      LinkSpeed::declare(read, "host_link", "between a host and its switch", result.link, any_topology());
  return result;
}

void TopologySettings::add_idle_links(IdleKeys& idle) const {
  const std::string has_links = "the fabric has links between switches";
  // A count of links that are not there is refused at any point.
  idle.unless(failed_links >= 1, has_links, {"failures.links"});
  idle.unless(link.bandwidth == host_link.bandwidth, has_links, {"link.bandwidth"});
  idle.unless(link.latency == host_link.latency, has_links, {"link.latency"});
  idle.unless(false, "failures.links takes out a link", {"failures.seed"});
}

}  // namespace weft
