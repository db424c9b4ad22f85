#include "core/cut_through_settings.hpp"

#include <cmath>

#include <fmt/format.h>

namespace weft {
namespace {
constexpr Bytes largest_buffer = 1e15;
/// 1 MiB at the default packet size, which is what a port of a data-centre switch has.
constexpr double ample_packets = 256;
}  // namespace

CutThroughSettings CutThroughSettings::declare(ParameterReader& read) {
  return {
      .buffer_size = read.optional_quantity({.key = "buffer_size",
                                             .unit = Unit::bytes,
                                             .range = {1, largest_buffer},
                                             .choices = {"enough"},
                                             .absent = "ample",
                                             .help = "Buffer of each virtual channel. `enough` keeps its link full for "
                                                     "one flow, and `ample` adds 256 packets"}),
      .spare_packets = read.has_word("buffer_size") ? 0 : ample_packets,
      .injection = read.choice<Injection>(
          {.key = "injection",
           .preset = "in-turn",
           .choices = {"in-turn", "in-order"},
           .help = "Whether a host's messages take turns packet by packet, or each is finished first"}),
  };
}

CutThroughSettings CutThroughSettings::of(const network::Parameters& parameters) {
  auto settings = parameters.read<CutThroughSettings>();
  settings.packet_size = parameters.packet_size;
  settings.switch_delay = parameters.switch_delay;
  return settings;
}

KeyErrors CutThroughSettings::errors(Bytes largest_message) const {
  if (const Bytes packet = std::ceil(std::min(packet_size, largest_message)); buffer_size && *buffer_size < packet)
    return {{"buffer_size", fmt::format("must hold a packet of {}; raise it, or lower packet_size",
                                        format_quantity(packet, Unit::bytes))}};
  return {};
}

Bytes CutThroughSettings::room(BytesPerSecond bandwidth, Seconds latency, std::uint32_t virtual_channels) const {
  const Bytes packet = std::ceil(packet_size);
  const Bytes enough = std::ceil(bandwidth * (2 * latency + switch_delay)) + 2 * packet;
  const Bytes each = buffer_size.value_or(std::min(largest_buffer, enough + spare_packets * packet));
  // No packet is split between two of them.
  return each + (virtual_channels - 1) * (each < packet ? each : std::floor(each / packet) * packet);
}

}  // namespace weft
