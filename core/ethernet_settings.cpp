#include "core/ethernet_settings.hpp"

namespace weft {

EthernetSettings EthernetSettings::declare(ParameterReader& read) {
  constexpr Range frame{1, 1e6};
  constexpr Range room{0, 1e15};
  const auto bytes = [](const char* key, const char* preset, Range range, const char* help) {
    return Parameter{.key = key,
                     .unit = Unit::bytes,
                     .preset = preset,
                     .range = range,
                     .absent = *preset == 0 ? "auto" : "",
                     .role = Role::checked,
                     .help = help};
  };
  return {
      .loss = read.quantity({.key = "link.loss",
                             .unit = Unit::ratio,
                             .preset = "0",
                             .range = {.high = 1, .excludes_high = true},
                             .help = "The chance that a link loses a packet, unless the topology's file gives one"}),
      .header_size =
          read.optional_quantity(bytes("ethernet.header_size", "", {0, frame.high},
                                       "What a packet has beside its payload. `auto` goes by the transport")),
      .ack_size = read.optional_quantity(
          bytes("ethernet.ack_size", "", frame, "The size of an acknowledgement. `auto` goes by the transport")),
      .pause_size = read.quantity(bytes("ethernet.pause_size", "43 B", frame, "The size of a pause frame")),
      .buffer_size = read.optional_quantity(
          bytes("ethernet.buffer_size", "", room,
                "A switch's whole buffer. `auto` is 32 MiB, or twice its reserves and headrooms if that is more")),
      .reserve =
          read.quantity(bytes("ethernet.reserve", "4096 B", room, "The part of that buffer that is an input's own")),
      .headroom = read.optional_quantity(bytes("ethernet.headroom", "", room,
                                               "An input's room for what comes after a pause. `auto` is 3 × bandwidth "
                                               "× latency, or more if that could overflow")),
      .pause_share = read.quantity({.key = "ethernet.pause_share",
                                    .unit = Unit::ratio,
                                    .preset = "0.125",
                                    .range = {0, 64, true},
                                    .help = "An input is paused when it holds this share of the free shared buffer"}),
      .resume_offset =
          read.quantity(bytes("ethernet.resume_offset", "3072 B", room, "It resumes when it holds this much less")),
      .recovery = read.choice<Recovery>(
          {.key = "ethernet.recovery",
           .preset = "go-back-n",
           .choices = {"go-back-n", "selective"},
           .help = "Whether a receiver discards the packets after a gap, or takes them in any order"}),
      .nack_interval = read.quantity({.key = "ethernet.nack_interval",
                                      .unit = Unit::seconds,
                                      .preset = "500 us",
                                      .range = {0, 1},
                                      .help = "Under go-back-N, the least time between two requests for one packet"}),
      .timeout = read.optional_quantity(
          {.key = "ethernet.timeout",
           .unit = Unit::seconds,
           .range = {0, 10, true},
           .absent = "auto",
           .help =
               "After this long a sender takes a packet as lost. `auto` is 1 ms, unless the transport has its own"}),
  };
}

std::vector<Metric> packet_event_metrics() {
  const std::string counted = ", in a run or under endless traffic for each message";
  return {{"pauses", Unit::none, "Under `ethernet`: pause frames" + counted},
          {"marks", Unit::none, "Packets that ECN has marked" + counted},
          {"trims", Unit::none, "Packets that were cut down to their headers" + counted},
          {"drops", Unit::none, "Packets that a link or a full buffer has lost" + counted},
          {"resent_packets", Unit::none, "Packets that were sent again" + counted}};
}

}  // namespace weft
