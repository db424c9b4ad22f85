#include "core/traffic_settings.hpp"

#include <bit>
#include <cmath>

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

KeyErrors wrong_count(std::string_view need, std::size_t nodes, std::size_t below, std::size_t above) {
  return {{"traffic.pattern", fmt::format("needs {} as the count of nodes, such as {} or {}, and there are {}", need,
                                          below, above, nodes)}};
}

KeyErrors layout_errors(const TrafficSettings& traffic, std::size_t nodes, const HostLayout& layout) {
  if (traffic.pattern == Pattern::next_group && layout.hosts_per_group == 0)
    return {{"traffic.pattern", "`next-group` needs the groups of a `dragonfly`, under topology.kind"}};
  if (traffic.to_self && !layout.has_switches)
    return {{"traffic.to_self", "needs a named topology of `network`, where a message can turn round at a switch"}};
  if (!traffic.grid.empty() && cells_of(parse_grid_size(traffic.grid)) != static_cast<double>(nodes))
    return {{"traffic.grid", fmt::format("expected lengths such as 4x4 whose product is the {} nodes, got {}", nodes,
                                         excerpt(traffic.grid))}};
  return {};
}

}  // namespace

TrafficSettings TrafficSettings::declare(ParameterReader& read) {
  return {
      .pattern = read.choice<Pattern>(
          {.key = "traffic.pattern",
           .preset = "uniform",
           .choices = {"uniform", "hotspot", "local", "shift", "transpose", "bit-complement", "bit-reverse",
                       "random-permutation", "matrix", "tornado", "neighbour", "shuffle", "incast", "next-group"},
           .role = Role::traffic,
           .help = "Who sends to whom"}),
      .hotspot = read.integer({.key = "traffic.hotspot",
                               .preset = "0",
                               .range = {0, 1e9},
                               .role = Role::traffic,
                               .help = "Under `hotspot` and `incast`, the hot node's number",
                               .only_under = {"traffic.pattern", "hotspot", "incast"}}),
      .given_share = read.optional_quantity(
          {.key = "traffic.share",
           .unit = Unit::ratio,
           .range = zero_to_one,
           .help = "Share of messages for the hot node (10% if absent), or under `local` for the own cluster (80%)",
           .only_under = {"traffic.pattern", "hotspot", "local"}}),
      .offset = read.integer({.key = "traffic.offset",
                              .preset = "1",
                              .range = {1, 1e9},
                              .role = Role::traffic,
                              .help = "Under `shift`, how many nodes further on each sends",
                              .only_under = {"traffic.pattern", "shift"}}),
      .seed = read.integer({.key = "traffic.seed",
                            .preset = "1",
                            .range = {.high = 0x1p53 - 1},
                            .role = Role::traffic,
                            .help = "Picks the `random-permutation`",
                            .only_under = {"traffic.pattern", "random-permutation"}}),
      .file = read.file({.key = "traffic.file",
                         .help = "Under `matrix`, a list of source,destination,weight, or a square table",
                         .only_under = {"traffic.pattern", "matrix"}}),
      .format = read.choice<MatrixFormat>({.key = "traffic.format",
                                           .preset = "auto",
                                           .choices = {"auto", "list", "square"},
                                           .role = Role::traffic,
                                           .help = "Format of the matrix, where it has no header and could be either",
                                           .only_under = {"traffic.pattern", "matrix"}}),
      .ignored_columns = read.text({.key = "traffic.ignore_columns",
                                    .absent = "none",
                                    .role = Role::traffic,
                                    .help = "Columns of the matrix's list that have no bearing",
                                    .only_under = {"traffic.pattern", "matrix"},
                                    .lists_names = true}),
      .grid = read.text({.key = "traffic.grid",
                         .absent = "auto",
                         .role = Role::traffic,
                         .help = "The grid of nodes on which `tornado` and `neighbour` move, as in 4x4x4",
                         .only_under = {"traffic.pattern", "tornado", "neighbour"}}),
      .to_self = read.flag({.key = "traffic.to_self",
                            .role = Role::traffic,
                            .help = "On a named topology, whether a host may address itself, through its switch"}),
      .arrivals = read.choice<Arrivals>({.key = "traffic.arrivals",
                                         .preset = "poisson",
                                         .choices = {"poisson", "bursty"},
                                         .help = "A bursty sender is on and off by turns, at the same mean rate"}),
      .burst = read.quantity({.key = "traffic.burst",
                              .preset = "10",
                              .range = {1, 1e6},
                              .help = "Under `bursty`, the mean number of messages while a sender is on",
                              .only_under = {"traffic.arrivals", "bursty"}}),
      .duty = read.quantity({.key = "traffic.duty",
                             .unit = Unit::ratio,
                             .preset = "10%",
                             .range = {1e-6, 1},
                             .help = "Under `bursty`, the share of the time for which it is on",
                             .only_under = {"traffic.arrivals", "bursty"}}),
  };
}

KeyErrors TrafficSettings::errors(std::size_t nodes, const HostLayout& layout) const {
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(std::max<std::size_t>(nodes, 4))));
  const std::size_t power = std::bit_floor(nodes);
  if (pattern == Pattern::transpose && side * side != nodes)
    return wrong_count("a square number", nodes, side * side, (side + 1) * (side + 1));
  if ((pattern == Pattern::bit_complement || pattern == Pattern::bit_reverse || pattern == Pattern::shuffle) &&
      power != nodes)
    return wrong_count("a power of two", nodes, power, 2 * power);
  if ((pattern == Pattern::hotspot || pattern == Pattern::incast) && hotspot >= nodes)
    return {{"traffic.hotspot", fmt::format("expected a node from 0 to {}, got {}", nodes - 1, hotspot)}};
  if (pattern == Pattern::shift && offset % nodes == 0 && !to_self)
    return {{"traffic.offset", fmt::format("takes each of the {} nodes to itself, so none would send", nodes)}};
  if (pattern == Pattern::matrix && file.empty()) return {{"traffic.pattern", "`matrix` needs traffic.file"}};
  return layout_errors(*this, nodes, layout);
}

}  // namespace weft
