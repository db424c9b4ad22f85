#include "core/systems/network.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/clusters.hpp"
#include "core/job_settings.hpp"
#include "core/text.hpp"

namespace weft::network {
namespace {

/// What holds under any workload follows the workload's own metrics and assumptions.
Description with_fabric(Description workload) {
  workload.name = "network";
  workload.summary = "A named topology or your own SimGrid platform, with a choice of routing, switching and workload";
  workload.metrics.insert(workload.metrics.end(),
                          {gain({"hosts", Unit::none, "Hosts that take part, or the GPUs of all servers"}),
                           {"switches", Unit::none, "Switches of a named topology"},
                           {"cables", Unit::none, "Links of a named topology, including those of the hosts"},
                           {"diameter", Unit::none, "The most links between switches on any minimal route"}});
  workload.assumptions.insert(
      workload.assumptions.end(),
      {"On a platform file, routes are SimGrid's, and do not adapt to load. A split-duplex link is two "
       "channels, a shared link one, and a fat pipe has no queue.",
       "Under store-and-forward a message occupies a link for its size over the bandwidth, first come, "
       "first served, and no buffer fills.",
       "Under wormhole there are no virtual channels, and a link's latency holds nothing back.",
       "Under router a message is one packet, and buffers, credits and allocators are followed cycle "
       "by cycle.",
       "Under cut-through no packet is lost, and a blocked one holds up none for another channel. There "
       "is no congestion control.",
       "Under ethernet switches store and forward, all data has one priority, and a time-out never fires early.",
       "Under flow messages share channels max-min fairly, with no packets, buffers or queues."});
  return workload;
}

void add_congestion_metrics(std::vector<Metric>& metrics) {
  metrics.push_back({"slowdown", Unit::none,
                     "A message's latency over what it would take alone, mean over messages. It needs `message_sizes`, "
                     "or a workload that ends under `ethernet`"});
  metrics.push_back({"slowdown_p99", Unit::none, "99th percentile of the slowdown"});
  std::ranges::copy(packet_event_metrics(), std::back_inserter(metrics));
}

Description of_traffic() {
  std::vector<Metric> metrics = message_metrics();
  metrics.push_back(gain({"accepted_load", Unit::ratio, "What is delivered, as a share of the host links' bandwidth"}));
  add_congestion_metrics(metrics);
  return with_fabric({.assumptions = {"Unless `traffic` says otherwise, each host sends messages as a Poisson "
                                      "stream, or under `router` as a Bernoulli one, to all others alike."},
                      .metrics = metrics,
                      .load = "rate",
                      .example = "rate: auto"});
}

Description of_work(const WorkloadKind& kind) {
  std::vector<Metric> metrics{{"completion_time", Unit::seconds, "Time from the start of a workload to its end", true}};
  metrics.insert(metrics.end(), kind.metrics.begin(), kind.metrics.end());
  for (Metric metric : message_metrics()) {
    metric.headline = false;
    if (is_one_of(metric.name, {"latency", "latency_p99", "max_utilisation"})) metrics.push_back(metric);
  }
  add_congestion_metrics(metrics);
  metrics.push_back({"max_queue", Unit::bytes, "The highest queue at any output of a switch"});
  metrics.push_back({"mean_queue", Unit::bytes, "That output's mean queue, from the first message to the last"});
  return with_fabric({.assumptions = {"A send is done when its last byte has left the host, and a receive when it has "
                                      "been posted and the last byte has come. Neither costs the processor any time.",
                                      "Reducing takes no time."},
                      .metrics = metrics,
                      .load = kind.load,
                      .limit = {Limit::Kind::none}});
}

void add_idle_ethernet_keys(const Parameters& parameters, IdleKeys& idle) {
  idle.unless(parameters.has_transport(), "switching is ethernet",
              {"pauses", "marks", "trims", "drops", "resent_packets", "max_queue", "mean_queue"});
  idle.unless(!parameters.has_transport() || !parameters.transport->trims, "the transport runs over PFC",
              {"ethernet.pause_size", "ethernet.buffer_size", "ethernet.reserve", "ethernet.headroom",
               "ethernet.pause_share", "ethernet.resume_offset", "ethernet.recovery", "ethernet.nack_interval"});
}

}  // namespace

Parameters Parameters::declare(ParameterReader& read) {
  return {
      .platform = read.file({.key = "platform",
                             .role = Role::shape,
                             .help = "A SimGrid platform file. It may also stand at the top of the scenario"}),
      .hosts = read.text({.key = "hosts",
                          .absent = "all",
                          .role = Role::shape,
                          .help = "The hosts of that file that take part, as shell patterns: node-* login?"}),
      .topology = TopologySettings::declare(read),
      .servers = ServerSettings::declare(read),
      .routing = choose<RoutingKind>(
          read,
          {.preset = "minimal", .role = Role::shape, .help = "How messages find their way through a named topology"}),
      .switching = choose<SwitchingKind>(
          read, {.preset = "store-and-forward",
                 .help = "How a message crosses links and switches. For a workload that ends the default is `flow`",
                 .preset_under = OtherPreset{"workload", names_of_kinds<WorkloadKind>(&WorkloadKind::make), "flow"}}),
      .transport = choose<TransportKind>(
          read,
          shared_among<SwitchingKind>(
              {.key = TransportKind::key,
               .help = "How senders control congestion. The default is `dcqcn`, and `none` is PFC alone",
               .preset_under = OtherPreset{SwitchingKind::key,
                                           names_of_kinds<SwitchingKind>(&SwitchingKind::has_transport), "dcqcn"}})),
      .packet_size = read.quantity(
          shared_among<SwitchingKind>({.key = "packet_size",
                                       .unit = Unit::bytes,
                                       .preset = "4 KiB",
                                       .range = {1, 1e9},
                                       .role = Role::checked,
                                       .help = "A message is cut into packets with at most this much payload"})),
      .virtual_channels = read.optional_integer(
          shared_among<SwitchingKind>({.key = "virtual_channels",
                                       .range = {1, most_virtual_channels},
                                       .absent = "fewest",
                                       .role = Role::checked,
                                       .help = "Virtual channels per channel. `fewest` is what the routing needs"})),
      .message_size = read.quantity({.key = "message_size",
                                     .unit = Unit::bytes,
                                     .preset = "8192 B",
                                     .range = positive,
                                     .help = "Size of every message"}),
      .message_sizes = read.file({.key = "message_sizes",
                                  .help = "In place of `message_size`: a file with rows of bytes and cumulative share",
                                  .in_place_of = "message_size"}),
      .size_unit =
          read.optional_quantity({.key = "size_unit",
                                  .unit = Unit::bytes,
                                  .range = {1e-3, 1e12},
                                  .absent = "auto",
                                  .role = Role::checked,
                                  .help = "What a size of 1 stands for in that file, as 1460 B if it counts packets"}),
      .between_sizes = read.choice<BetweenSizes>({.key = "between_sizes",
                                                  .preset = "auto",
                                                  .choices = {"auto", "uniform", "none"},
                                                  .help = "The sizes between two of its rows. `auto` is `uniform`, "
                                                          "unless the file states a mean that only `none` gives"}),
      .largest_flit = read.quantity(shared_among<SwitchingKind>(
          {.key = "flit_size",
           .unit = Unit::bytes,
           .preset = "256 B",
           .range = positive,
           .role = Role::checked,
           .help = "A `router` pads a message to such flits. `wormhole` cuts it into equal ones no larger"})),
      .buffer_flits = read.optional_integer(shared_among<SwitchingKind>(
          {.key = "buffer_flits",
           .range = {1, most_flits},
           .absent = "enough",
           .role = Role::checked,
           .help =
               "The buffer at the end of each channel or virtual channel. `enough` covers the longest credit loop"})),
      .switch_delay = read.quantity(shared_among<SwitchingKind>(
          {.key = "switch_delay",
           .unit = Unit::seconds,
           .preset = "100 ns",
           .help = "Under `cut-through`, `flow` and `ethernet`: the time from an arrival at a "
                   "switch to the earliest start on the next link"})),
      .detail = read.choice<Method>(
          shared_among<SwitchingKind>({.key = "detail",
                                       .preset = "fast",
                                       .choices = {"fast", "plain"},
                                       .role = Role::method,
                                       .help = "`plain` is the slow reference implementation, with the same results"})),
      .rate = read.quantity(
          shared_among<WorkloadKind>({.key = "rate",
                                      .unit = Unit::per_second,
                                      .preset = "100 /s",
                                      .range = positive,
                                      .help = "Messages per host, or requests under `outstanding: unlimited`"})),
      .load = read.optional_quantity({.key = "load",
                                      .unit = Unit::ratio,
                                      .help = "In place of `rate`: the share of its link's bandwidth that a host "
                                              "offers. Under a workload that ends, as background",
                                      .in_place_of = "rate"}),
      .traffic = TrafficSettings::declare(read),
      .workload = WorkloadSettings::declare(read),
      .events = EventSettings::declare(read),
      .lists_channels = read.flag({.key = "list_channels",
                                   .role = Role::method,
                                   .help = "Whether details.csv has every channel's utilisation"}),
      .lists_messages = read.flag({.key = "list_messages",
                                   .role = Role::method,
                                   .help = "Whether messages.csv has each message's start and arrival"}),
      .values = read.given(),
  };
}

KeyErrors Parameters::server_errors() const {
  if (!servers.are_built()) return {};
  if (topology.kind == nullptr) return {{"topology.kind", "is missing; servers and planes need one, such as `rails`"}};
  if (servers.planes > 1 && !switching->splits_messages())
    return {{"topology.planes", "needs a rule that spreads a message over them: `switching` " +
                                    listed(names_of_kinds<SwitchingKind>(&SwitchingKind::splits_messages))}};
  if (servers.planes > 1 && topology.has_failures())
    return {{topology.failure_key(), "cannot go with topology.planes, as all planes are alike"}};
  return servers.errors();
}

KeyErrors Parameters::event_errors() const {
  if (!events.any()) return {};
  if (!workload.has_end())
    return {{events.key(),
             "needs a workload that ends, as endless traffic is measured in a steady state; `load` adds traffic to "
             "one, and `failures.links` takes links out for good"}};
  if (!switching->follows_events)
    return {{events.key(),
             fmt::format("needs `switching` {}, as {} can neither change a link's speed nor resend what "
                         "a failed link loses",
                         listed(names_of_kinds<SwitchingKind>(&SwitchingKind::follows_events)), switching->name)}};
  if (!events.file.empty() && events.mtbf)
    return {{"failures.mtbf", "draws events, and `events` lists them; keep one"}};
  if (events.mtbf && topology.kind == nullptr)
    return {{"failures.mtbf", "needs topology.kind, which tells the links between switches from the others"}};
  return {};
}

KeyErrors Parameters::errors() const {
  if (KeyErrors found = server_errors(); !found.empty()) return found;
  if (topology.kind == nullptr && platform.empty())
    return {{"platform", "is missing; this system needs a SimGrid platform file, or topology.kind"}};
  if (topology.kind == nullptr && !routing->follows_platform_files)
    return {{"routing", "needs topology.kind, as a platform file has routes of its own"}};
  if (topology.kind != nullptr && !hosts.empty())
    return {{"hosts", "picks hosts of a platform file, not of a named topology"}};
  if (KeyErrors found = event_errors(); !found.empty()) return found;
  if (workload.kind->name != jobs_key && !jobs_among(values).empty())
    return {{"workload", "cannot stand beside `jobs`; give each job its own"}};
  if (workload.reads_file() && workload.file.empty()) return {{"workload", "needs `file`"}};
  for (const Hook<KeyErrors> check : {topology.kind != nullptr ? topology.kind->errors : nullptr, workload.kind->errors,
                                      has_transport() ? transport->errors : nullptr})
    if (KeyErrors found = check != nullptr ? check(*this) : KeyErrors{}; !found.empty()) return found;
  if (!workload.has_end() && load == 0) return {{"load", "must be above 0, unless it is the background of a workload"}};
  return size_errors(has_traffic() ? message_size : 0);
}

KeyErrors Parameters::size_errors(Bytes size) const {
  if (switching->errors != nullptr)
    if (KeyErrors found = switching->errors(*this, size); !found.empty()) return found;
  if (!has_flits() || size / largest_flit <= most_flits) return {};
  return {{"flit_size",
           fmt::format("gives {:.0f} flits per message, and the limit is {}", size / largest_flit, most_flits)}};
}

KeyErrors Parameters::packet_errors(Bytes size) const {
  constexpr double most_packets = 1e9;
  if (size / packet_size <= most_packets) return {};
  return {{"packet_size",
           fmt::format("gives {:.0f} packets per message, and the limit is {:.0f}", size / packet_size, most_packets)}};
}

Framing Parameters::framing() const {
  const auto settings = read<EthernetSettings>();
  return {std::ceil(packet_size), std::ceil(settings.header_size.value_or(transport->header_size)),
          std::ceil(settings.ack_size.value_or(transport->ack_size))};
}

Ratio Parameters::goodput_share() const {
  return framing().payload_share() * (transport->utilisation != nullptr ? transport->utilisation(*this) : 1);
}

std::size_t Parameters::flits() const {
  if (!has_flits()) return 1;
  // Sizes that were typed as decimals must not gain a flit by rounding.
  const double slack = pads_flits() ? 1 - 1e-12 : 1;
  return static_cast<std::size_t>(std::max(1.0, std::ceil(message_size / largest_flit * slack)));
}

Parameters Parameters::for_messages_up_to(Bytes largest) const {
  Parameters result = *this;
  result.message_sizes.clear();
  result.message_size = largest;
  if (has_flits()) result.largest_flit = result.flit_size();
  // A worm of whole flits must not gain one by rounding.
  if (has_flits() && !result.pads_flits()) result.message_size *= 1 - 1e-13;
  return result;
}

Bytes Parameters::padded(Bytes size) const {
  return has_flits() ? std::max(1.0, std::ceil(size / largest_flit * (1 - 1e-12))) * largest_flit : size;
}

IdleKeys idle_keys(const Parameters& parameters) {
  const TopologySettings& topology = parameters.topology;
  IdleKeys idle;
  idle.unless(parameters.has_traffic(), "workload is traffic, or a load above 0 adds that as background",
              {"message_size", "message_sizes", "traffic.pattern", "traffic.arrivals", "traffic.to_self"});
  idle.unless(!parameters.message_sizes.empty(), "there is a file under message_sizes", {"size_unit", "between_sizes"});
  if (parameters.workload.has_end())
    idle.unless(parameters.has_transport(), "switching is ethernet", {"slowdown", "slowdown_p99"});
  else
    idle.unless(!parameters.message_sizes.empty(), "there is a file under message_sizes", {"slowdown", "slowdown_p99"});
  add_idle_ethernet_keys(parameters, idle);
  idle.unless(!parameters.message_sizes.empty() || parameters.workload.has_end(), "there is a table to read",
              {"ignore_columns"});
  idle.unless(topology.kind != nullptr, "there is a topology.kind", {"switches", "cables", "diameter"});
  idle.unless(topology.has_failures(), "failures.links takes out a link", {"failures.seed"});
  idle.unless(parameters.events.any(), "there are events, or a failures.mtbf", {"reroute_time"});
  idle.unless(parameters.events.mtbf.has_value(), "there is a failures.mtbf", {"failures.repair"});
  idle.unless(!parameters.events.file.empty(), "there is a file under events", {"trace_unit"});
  idle.unless(topology.hosts_per_switch > 1, "topology.hosts_per_switch is above 1", {"topology.host_order"});
  if (const Parameter ties = shared_among<RoutingKind>({.key = "topology.ties"});
      std::ranges::count(ties.only_under, parameters.routing->name) == 0)
    idle.unless(false, "routing is " + listed({ties.only_under.begin() + 1, ties.only_under.end()}), {"topology.ties"});
  if (topology.kind != nullptr && topology.kind->add_idle_keys != nullptr)
    topology.kind->add_idle_keys(parameters, idle);
  idle.unless(parameters.servers.are_built() || parameters.workload.has_end(), "there are servers",
              {"server.bandwidth", "server.latency", "server.efficiency"});
  if (const auto add = parameters.workload.kind->add_idle_keys)
    add(parameters, idle);
  else
    idle.unless(false, "the workload has collectives", {"server.reduces", "server.reduce_efficiency"});
  return idle;
}

std::vector<std::string> machine_keys(const Parameters& parameters) {
  const auto has_protocols = parameters.workload.kind->has_protocols;
  std::vector<std::string> keys = parameters.workload.kind->machine_keys;
  keys.insert(keys.end(), {"link.efficiency", "server.efficiency", "server.reduce_efficiency"});
  // What a library spends on a hop between servers does not grow with the links that the hop crosses.
  if (has_protocols != nullptr && has_protocols(parameters))
    keys.insert(keys.end(), {"host_link.latency", "collective.launch_time"});
  keys.insert(keys.end(), {"link.latency", "server.latency"});
  return keys;
}

Description description() {
  Description all = of_traffic();
  for (const WorkloadKind& kind : registered<WorkloadKind>())
    for (Metric metric : of_work(kind).metrics) {
      metric.headline = false;
      if (std::ranges::count(all.metrics, metric.name, &Metric::name) == 0) all.metrics.push_back(metric);
    }
  return all;
}

Description description_at(const Parameters& parameters) {
  if (const auto own = parameters.workload.kind->description) return with_fabric(own(parameters));
  return parameters.workload.has_end() ? of_work(*parameters.workload.kind) : of_traffic();
}

}  // namespace weft::network
