#include "core/topology_settings.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::size_t most_dimensions = 18;

std::vector<std::string> any_topology() {
  return {"topology.kind", "mesh", "torus", "fat-tree", "dragonfly", "hyperx", "graph"};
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

LinkSpeed declare_override(ParameterReader& read, const std::string& group, const std::string& which,
                           const std::vector<std::string>& only_under, LinkSpeed usual) {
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

Objections check_counts(const std::string& key, double hosts, double cables) {
  if (hosts < 2) return {{key, "gives 1 host, and messages need at least 2"}};
  if (hosts > most_named_hosts)
    return {{key, fmt::format("gives {:.6g} hosts, and the limit is {}", hosts, most_named_hosts)}};
  if (cables > most_named_cables)
    return {
        {key, fmt::format("gives {:.0f} links between switches, and the limit is {:.0f}", cables, most_named_cables)}};
  return {};
}

Objections grid_objections(const TopologySettings& grid) {
  const GridSize size = parse_grid_size(grid.size);
  if (size.empty() || size.size() > most_dimensions)
    return {{"topology.size", fmt::format("expected up to {} lengths such as 8x8 or 4x4x4, or one such as 16, got {}",
                                          most_dimensions, excerpt(grid.size))}};
  const auto hosts = static_cast<double>(grid.hosts_per_switch);
  if (grid.host_order == HostOrder::floor_plan && (size.size() != 2 || std::fmod(std::sqrt(hosts), 1) != 0))
    return {{"topology.host_order", "`floor-plan` needs two dimensions, and a square number of hosts per switch"}};
  double cables_per_switch = 0;
  for (const double length : size) cables_per_switch += grid.kind == TopologyKind::hyperx ? (length - 1) / 2 : 1;
  return check_counts("topology.size", cells_of(size) * hosts, cells_of(size) * cables_per_switch);
}

Objections tree_objections(const TopologySettings& tree) {
  if (tree.levels == 1) return {};
  if (tree.ports % 2 != 0) return {{"topology.ports", fmt::format("expected an even number, got {}", tree.ports)}};
  if (tree.pods() > tree.ports)
    return {{"topology.pods", fmt::format("a top switch of {} ports cannot join {} pods", tree.ports, tree.pods())}};
  if (tree.links_up() == 0)
    return {{"topology.taper",
             fmt::format("no leaf of {} ports can have {} times as many hosts as links up", tree.ports, tree.taper)}};
  const auto levels = static_cast<double>(tree.levels);
  const double links_up =
      static_cast<double>(tree.links_up() * tree.pods()) * std::pow(static_cast<double>(tree.ports) / 2, levels - 2);
  return check_counts("topology.levels", std::round(links_up * tree.taper), links_up * (levels - 1));
}

Objections dragonfly_objections(const TopologySettings& dragonfly) {
  const std::size_t most_groups = dragonfly.switches_per_group * dragonfly.global_links + 1;
  if (dragonfly.groups() > most_groups)
    return {{"topology.groups", fmt::format("{} switches with {} global links each can join at most {} groups",
                                            dragonfly.switches_per_group, dragonfly.global_links, most_groups)}};
  const auto switches = static_cast<double>(dragonfly.groups() * dragonfly.switches_per_group);
  return check_counts("topology.switches_per_group", switches * static_cast<double>(dragonfly.hosts_per_switch),
                      switches * static_cast<double>(dragonfly.switches_per_group - 1 + dragonfly.global_links) / 2);
}

}  // namespace

TopologySettings TopologySettings::declare(ParameterReader& read) {
  const auto shape = [](Parameter parameter, std::vector<std::string> kinds) {
    parameter.key = "topology." + parameter.key;
    parameter.role = Role::shape;
    kinds.insert(kinds.begin(), "topology.kind");
    parameter.only_under = std::move(kinds);
    return parameter;
  };
  TopologySettings result{
      .kind =
          read.optional_choice<TopologyKind>({.key = "topology.kind",
                                              .choices = {"mesh", "torus", "fat-tree", "dragonfly", "hyperx", "graph"},
                                              .role = Role::shape,
                                              .help = "A topology by name, in place of `platform`",
                                              .in_place_of = "platform"}),
      .size = read.text(shape({.key = "size", .preset = "8x8", .help = "Switches in each dimension: 8x8, 4x4x4 or 16"},
                              {"mesh", "torus", "hyperx"})),
      .hosts_per_switch = read.integer(shape({.key = "hosts_per_switch",
                                              .preset = "1",
                                              .range = {1, 4096},
                                              .help = "Hosts on each switch, except in a fat tree"},
                                             {"mesh", "torus", "dragonfly", "hyperx", "graph"})),
      .ports = read.integer(
          shape({.key = "ports", .preset = "8", .range = {2, 4096}, .help = "Ports of each switch of a fat tree"},
                {"fat-tree"})),
      .levels = read.integer(
          shape({.key = "levels", .preset = "2", .range = {1, 18}, .help = "Levels of switches in a fat tree"},
                {"fat-tree"})),
      .given_pods = read.optional_integer(
          shape({.key = "pods", .range = {2, 4096}, .help = "Subtrees that the top level joins. `ports` if absent"},
                {"fat-tree"})),
      .taper = read.quantity(shape({.key = "taper",
                                    .preset = "1",
                                    .range = positive,
                                    .help = "Oversubscription of a fat tree: a leaf's hosts per link up"},
                                   {"fat-tree"})),
      .switches_per_group = read.integer(shape({.key = "switches_per_group",
                                                .preset = "4",
                                                .range = {1, 4096},
                                                .help = "Switches in each group of a dragonfly"},
                                               {"dragonfly"})),
      .global_links = read.integer(shape({.key = "global_links",
                                          .preset = "2",
                                          .range = {1, 4096},
                                          .help = "Links from each switch of a dragonfly to other groups"},
                                         {"dragonfly"})),
      .given_groups = read.optional_integer(
          shape({.key = "groups",
                 .range = {2, 1e6},
                 .help = "Groups of a dragonfly. If absent, as many as its global links can join"},
                {"dragonfly"})),
      .file = read.file(shape({.key = "file", .help = "The switches and links of a `graph`"}, {"graph"})),
      .format = read.choice<GraphFormat>(
          shape({.key = "format",
                 .preset = "auto",
                 .choices = {"auto", "csv", "graphml", "anynet", "ns3", "netbench", "htsim", "ibnetdiscover", "slurm"},
                 .help = "Format of the graph's file. `auto` goes by its first lines, and knows all but `anynet`"},
                {"graph"})),
      .links_listed = read.choice<LinksListed>(shape(
          {.key = "links_listed",
           .preset = "auto",
           .choices = {"auto", "once", "each-way"},
           .help = "Whether a row and its reverse are two links (`once`) or one, where only some rows have a reverse"},
          {"graph"})),
      .hosts_on = read.text(shape({.key = "hosts_on",
                                   .absent = "auto",
                                   .help = "The switches that have `hosts_per_switch` hosts, as in leaf* or [0-15]",
                                   .lists_names = true},
                                  {"graph"})),
      .host_nodes = read.text(shape({.key = "host_nodes",
                                     .absent = "auto",
                                     .help = "The nodes of the file that are hosts and not switches, in the same form",
                                     .lists_names = true},
                                    {"graph"})),
      .ignored_columns = read.text(shape({.key = "ignore_columns",
                                          .absent = "none",
                                          .help = "Columns or attributes of the graph's file that have no bearing",
                                          .lists_names = true},
                                         {"graph"})),
      .path_length = read.choice<PathLength>(shape({.key = "path_length",
                                                    .preset = "hops",
                                                    .choices = {"hops", "latency"},
                                                    .help = "The measure of a path's length in a `graph`"},
                                                   {"graph"})),
      .ties = read.choice<Ties>(
          shape({.key = "ties",
                 .preset = "widest",
                 .choices = {"widest", "spread", "random", "first"},
                 .help = "How `minimal` picks among equally short ways. `spread` takes no heed of their speeds"},
                {"torus", "graph"})),
      .host_order = read.choice<HostOrder>(
          shape({.key = "host_order",
                 .preset = "by-switch",
                 .choices = {"by-switch", "floor-plan"},
                 .help = "`floor-plan` numbers hosts row by row, with a square of them on each switch"},
                {"mesh", "torus", "hyperx"})),
      .latency_by_distance = read.flag(
          shape({.key = "latency_by_distance", .help = "A link to the n-th next switch has n times the latency"},
                {"hyperx"})),
      .failed_links = read.quantity({.key = "failures.links",
                                     .unit = Unit::ratio,
                                     .preset = "0",
                                     .role = Role::shape,
                                     .help = "Links between switches that are taken out: a share below 1, or a count",
                                     .only_under = any_topology(),
                                     .is_share_or_count = true}),
      .failure_seed =
          read.integer({.key = "failures.seed",
                        .preset = "1",
                        .range = {.high = 0x1p53 - 1},
                        .role = Role::shape,
                        .help = "Draws the failed links. With one seed, a larger set contains a smaller one",
                        .only_under = any_topology()}),
      .link = declare_link(read),
      .host_link = {},
      .global_link = {},
  };
  result.host_link = declare_override(read, "host_link", "between a host and its switch", any_topology(), result.link);
  result.global_link = declare_override(read, "global_link", "between a dragonfly's groups",
                                        {"topology.kind", "dragonfly"}, result.link);
  return result;
}

Objections TopologySettings::objections() const {
  if (!kind) return {};
  if (kind == TopologyKind::torus && ties == Ties::first)
    return {{"topology.ties", "a torus takes `spread` or `random`"}};
  if (kind == TopologyKind::graph && ties == Ties::random)
    return {{"topology.ties", "a graph takes `widest`, `spread` or `first`; `routing: ecmp` picks at random"}};
  switch (*kind) {
    case TopologyKind::fat_tree: return tree_objections(*this);
    case TopologyKind::dragonfly: return dragonfly_objections(*this);
    case TopologyKind::graph:
      return file.empty() ? Objections{{"topology.kind", "`graph` needs topology.file"}} : Objections{};
    default: return grid_objections(*this);
  }
}

std::size_t TopologySettings::links_up() const {
  for (std::size_t up = ports - 1; up > 0; --up) {
    const double hosts = static_cast<double>(up) * taper;
    if (std::abs(hosts - std::round(hosts)) <= 1e-3 * hosts && std::round(hosts) <= static_cast<double>(ports - up))
      return up;
  }
  return 0;
}

}  // namespace weft
