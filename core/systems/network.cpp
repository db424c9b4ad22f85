#include "core/systems/network.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/clusters.hpp"

namespace weft::network {
namespace {
constexpr double most_flits = 1e6;
}

Parameters Parameters::declare(ParameterReader& read) {
  return {
      .hosts = read.text({.key = "hosts",
                          .absent = "all",
                          .role = Role::shape,
                          .help = "The hosts that take part, as shell patterns with spaces between: node-* login?"}),
      .switching = read.choice<Rule>({.key = "switching",
                                      .preset = "store-and-forward",
                                      .choices = {"store-and-forward", "wormhole"},
                                      .help = "Whether a message crosses one link whole before the next"}),
      .message_size = read.quantity({.key = "message_size",
                                     .unit = Unit::bytes,
                                     .preset = "8192 B",
                                     .range = positive,
                                     .help = "Of every message"}),
      .largest_flit = read.quantity({.key = "flit_size",
                                     .unit = Unit::bytes,
                                     .preset = "256 B",
                                     .range = positive,
                                     .help = "Under `wormhole`, a message is cut into equal flits of at most this size",
                                     .only_under = {"switching", "wormhole"}}),
      .buffer_flits = read.integer({.key = "buffer_flits",
                                    .preset = "1",
                                    .range = {1, 1e6},
                                    .help = "Under `wormhole`, the buffer at the end of each channel",
                                    .only_under = {"switching", "wormhole"}}),
      .rate = read.quantity({.key = "rate",
                             .unit = Unit::per_second,
                             .preset = "100 /s",
                             .range = positive,
                             .help = "Messages per host"}),
      .traffic = TrafficSettings::declare(read),
  };
}

Objections Parameters::objections() const {
  if (switching == Rule::store_and_forward || message_size / largest_flit <= most_flits) return {};
  return {{"flit_size", fmt::format("gives {:.0f} flits per message, and the limit is {}", message_size / largest_flit,
                                    most_flits)}};
}

std::size_t Parameters::flits() const {
  return switching == Rule::wormhole ? static_cast<std::size_t>(std::max(1.0, std::ceil(message_size / largest_flit)))
                                     : 1;
}

Description description() {
  return {
      .name = "network",
      .summary = "Your own SimGrid platform, under store-and-forward or wormhole switching",
      .assumptions = {"Messages have one size. Unless `traffic` says otherwise, each host sends them as a Poisson "
                      "stream, to all others alike.",
                      "Routes are SimGrid's, and do not adapt to load.",
                      "A message occupies a link for its size over the bandwidth, first come, first served. The "
                      "latency follows, and holds nothing.",
                      "A split-duplex link is two channels, a shared link one, and a fat pipe has no queue.",
                      "Under store-and-forward no buffer fills. Under wormhole there are no virtual channels, so "
                      "routes may deadlock."},
      .metrics = message_metrics(),
      .load = "rate",
      .example = "rate: auto",
  };
}

}  // namespace weft::network
