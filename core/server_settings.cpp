#include "core/server_settings.hpp"

#include <fmt/format.h>

namespace weft {
namespace {
constexpr double most_nics = own_nic;
}  // namespace

ServerSettings ServerSettings::declare(ParameterReader& read) {
  const auto count = read.optional_integer({.key = "servers",
                                            .range = {1, most_named_hosts},
                                            .absent = "all",
                                            .role = Role::shape,
                                            .help = "Servers, which take the first host ports of a named topology"});
  const std::size_t gpus = read.integer({.key = "server.gpus",
                                         .preset = "1",
                                         .range = {1, 1024},
                                         .role = Role::shape,
                                         .help = "The hosts in each server, on a switch of its own"});
  const auto nics = read.optional_integer({.key = "server.nics",
                                           .range = {1, most_nics},
                                           .role = Role::shape,
                                           .help = "A server's ports on the topology. As many as GPUs if absent"});
  return {
      .count = count,
      .gpus = static_cast<NodeId>(gpus),
      .nics = static_cast<std::uint32_t>(nics.value_or(gpus)),
      .planes = static_cast<std::uint32_t>(
          read.integer({.key = "topology.planes",
                        .preset = "1",
                        .range = {1, 64},
                        .role = Role::shape,
                        .help = "Copies of the topology, among which each NIC shares its bandwidth"})),
      .link = {read.quantity(
                   {.key = "server.bandwidth",
                    .unit = Unit::bytes_per_second,
                    .preset = "450 GB/s",
                    .range = positive,
                    .role = Role::link,
                    .help = "Of a GPU's link to its server's switch, each way, and between ranks of one host"}),
               read.quantity({.key = "server.latency",
                              .unit = Unit::seconds,
                              .preset = "0 ns",
                              .role = Role::link,
                              .help = "Latency of that link"})},
      .efficiency = read.quantity({.key = "server.efficiency",
                                   .unit = Unit::ratio,
                                   .preset = "1",
                                   .range = efficiency_range,
                                   .role = Role::link,
                                   .help = "The share of `server.bandwidth` that carries payload"}),
      .reduces = read.flag({.key = "server.reduces",
                            .help = "Whether the server's switch can reduce, so that `nccl` may choose `in-network`"}),
      .reduce_efficiency = read.quantity({.key = "server.reduce_efficiency",
                                          .unit = Unit::ratio,
                                          .preset = "1",
                                          .range = efficiency_range,
                                          .help = "The share of that payload which is left while the switch reduces"}),
  };
}

KeyErrors ServerSettings::errors() const {
  if (nics > most_nics)
    return {{"server.gpus", fmt::format("gives as many NICs, and the limit is {}; set server.nics", most_nics)}};
  return count ? count_errors("servers", static_cast<double>(*count * gpus), 0) : KeyErrors{};
}

}  // namespace weft
