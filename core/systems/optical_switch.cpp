#include "core/systems/optical_switch.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace weft::optical_switch {
namespace {
constexpr std::size_t most_units = 131072;
constexpr std::size_t most_cpus = 4'194'304;
constexpr Range switching_times{1e-15, 1};
}  // namespace

Parameters Parameters::declare(ParameterReader& read) {
  Parameters p{};
  p.slaves =
      read.integer({.key = "slaves", .preset = "80", .range = {1, 1024}, .role = Role::shape, .help = "Slave nodes"});
  p.units = read.integer(
      {.key = "units", .preset = "80", .range = {1, 1024}, .role = Role::shape, .help = "Scheduling units per slave"});
  p.cpus =
      read.integer({.key = "cpus", .preset = "6", .range = {1, 1024}, .role = Role::shape, .help = "CPUs per unit, m"});
  p.rate = read.quantity(
      {.key = "rate", .unit = Unit::per_second, .preset = "1e6 /s", .range = positive, .help = "Packets per CPU, λ"});
  p.packet_size = read.quantity({.key = "packet_size",
                                 .unit = Unit::bytes,
                                 .preset = "256 B",
                                 .range = positive,
                                 .help = "Size of every packet"});
  p.bandwidth = read.quantity({.key = "bandwidth",
                               .unit = Unit::bytes_per_second,
                               .preset = "40 Gbps",
                               .range = positive,
                               .role = Role::link,
                               .help = "Bandwidth of one wavelength"});
  p.tuning_time = read.quantity({.key = "tuning_time",
                                 .unit = Unit::seconds,
                                 .preset = "2 ns",
                                 .range = switching_times,
                                 .help = "Time for which a packet keeps a switch busy, t"});
  const Seconds loop = read.optional_quantity({.key = "loop_delay",
                                               .unit = Unit::seconds,
                                               .range = switching_times,
                                               .absent = "tuning_time",
                                               .help = "One trip round the delay line"})
                           .value_or(p.tuning_time);
  p.delay_lines = read.list({.key = "delay_lines",
                             .unit = Unit::seconds,
                             .range = switching_times,
                             .help = "In place of `loop_delay`: each switch's lines. A packet takes the shortest that "
                                     "outlasts what is in its way, or else the longest",
                             .in_place_of = "loop_delay"});
  p.lists_lines = !p.delay_lines.empty();
  if (!p.lists_lines) p.delay_lines = {loop};
  std::ranges::sort(p.delay_lines);
  p.delay_lines.erase(std::ranges::unique(p.delay_lines).begin(), p.delay_lines.end());
  p.max_loops = read.optional_integer({.key = "max_loops",
                                       .range = {0, 1e6},
                                       .absent = "unlimited",
                                       .help = "A packet that needs more at one switch is lost"});
  p.contention = read.choice<Contention>({.key = "contention",
                                          .preset = "switch",
                                          .choices = {"switch", "output"},
                                          .help = "One tuning at a time per switch, or per output"});
  p.remote_share = read.quantity({.key = "remote_share",
                                  .unit = Unit::ratio,
                                  .preset = "0",
                                  .range = zero_to_one,
                                  .help = "Destinations in other slaves, reached through the master"});
  p.fanout =
      read.integer({.key = "fanout", .preset = "1", .range = {1, 128}, .help = "Different destinations per packet"});
  p.wavelengths = read.optional_integer({.key = "wavelengths",
                                         .range = {1, 4096},
                                         .absent = "units",
                                         .help = "Wavelengths on each fibre between a slave and the master"})
                      .value_or(p.units);
  p.fibre_delay = read.quantity({.key = "fibre_delay",
                                 .unit = Unit::seconds,
                                 .preset = "0 ns",
                                 .role = Role::link,
                                 .help = "Delay of one fibre. A packet crosses two, or four between slaves"});
  p.detail = read.choice<Method>({.key = "detail",
                                  .preset = "fast",
                                  .choices = {"fast", "plain"},
                                  .role = Role::method,
                                  .help = "Under `plain`, a controller decides every try of every packet. The results "
                                          "are the same"});
  return p;
}

Values plainer_values(const Parameters& parameters) {
  if (!parameters.lists_lines || parameters.delay_lines.size() > 1) return {};
  const Seconds loop = parameters.shortest_loop();
  return {{"delay_lines", {}}, {"loop_delay", loop == parameters.tuning_time ? Value{} : loop}};
}

KeyErrors Parameters::errors() const {
  KeyErrors found;
  if (slaves * units > most_units)
    found.push_back({"units", fmt::format("gives {} units in all, and the limit is {}", slaves * units, most_units)});
  if (slaves * units * cpus > most_cpus)
    found.push_back(
        {"cpus", fmt::format("gives {} CPUs in all, and the limit is {}", slaves * units * cpus, most_cpus)});
  if (fanout > units) found.push_back({"fanout", fmt::format("is more than the {} units of a slave", units)});
  if (slaves == 1 && remote_share > 0) found.push_back({"remote_share", "must be 0, as there is no other slave"});
  return found;
}

IdleKeys idle_keys(const Parameters& parameters) {
  IdleKeys idle;
  idle.unless(parameters.remote_share > 0, "remote_share is above 0", {"wavelengths", "master_wait"});
  idle.unless(parameters.max_loops != 0U, "max_loops is above 0", {"loop_delay", "delay_lines"});
  idle.unless(parameters.delay_lines.size() == 1, "there is one delay line, as several are always simulated plainly",
              {"detail"});
  return idle;
}

Description description() {
  return {
      .name = "optical-switch",
      .summary = "Two stages of optical packet switches, with recycling delay lines",
      .paper =
          "Zhao and Sun, \"Structure and Latency Analyses for High Performance Computing System Based on Asynchronous "
          "Optical Packet Switching\"",
      .assumptions =
          {"Each CPU sends Poisson packets of one size. A unit polls its CPUs in turn, and an empty visit takes no "
           "time.",
           "A packet that finds the switch free passes after one tuning time. Any other goes round the delay line.",
           "A multicast packet is switched once per node, and one copy goes up to the master.",
           "The fibre between a slave and the master is one output. A packet holds any one of its wavelengths.",
           "A receiver takes any number of wavelengths at once. The paper is silent on this.",
           "The published delay line's wait is a reconstruction, as the paper's eq. 6 is lost."},
      .metrics = {{"scheduler_wait", Unit::seconds, "Mean wait of a packet in its scheduling unit", true},
                  {"delay_line_wait", Unit::seconds, "Mean wait in the delay line of the packet's own slave", true},
                  {"master_wait", Unit::seconds, "Mean wait in the master's delay line, per packet that gets there"},
                  {"latency", Unit::seconds, "Mean time from a packet's creation to the last bit of a copy"},
                  {"latency_p99", Unit::seconds, "99th percentile of latency"},
                  {"loops", Unit::none, "Trips round all delay lines, per packet"},
                  {"loss", Unit::ratio, "Share of the destinations that get no copy"},
                  gain({"offered_rate", Unit::per_second, "Packets created, per CPU"}),
                  gain({"throughput", Unit::per_second,
                        "Packets delivered, per CPU. A multicast packet counts by its share of copies"}),
                  {.name = "scheduler_drift",
                   .unit = Unit::seconds,
                   .help = "The paper's E(Δt₁): stable below 0",
                   .simulated = false},
                  {.name = "delay_line_drift",
                   .unit = Unit::seconds,
                   .help = "The paper's E(Δt₂): stable below 0",
                   .simulated = false}},
      .load = "rate",
      .example = "cpus: {from: 1, to: 7}",
  };
}

}  // namespace weft::optical_switch
