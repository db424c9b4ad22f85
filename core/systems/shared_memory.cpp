#include "core/systems/shared_memory.hpp"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

namespace weft::shared_memory {
namespace {
constexpr double most_cache_lines = 65536;
constexpr Range above_zero_to_one{.high = 1, .excludes_low = true};
}  // namespace

Parameters Parameters::declare(ParameterReader& read) {
  const auto time = [&](const char* key, const char* preset, const char* help, Range range = {}) {
    return read.quantity({.key = key, .unit = Unit::seconds, .preset = preset, .range = range, .help = help});
  };
  const auto ratio = [&](const char* key, const char* preset, Range range, const char* help) {
    return read.quantity({.key = key, .unit = Unit::ratio, .preset = preset, .range = range, .help = help});
  };
  const auto size = [&](const char* key, const char* preset, const char* help) {
    return read.quantity({.key = key, .unit = Unit::bytes, .preset = preset, .range = {1, 1e18}, .help = help});
  };
  Parameters parameters{
      .fabric = FabricSettings::declare(read),
      .architecture = read.choice<Architecture>(
          {.key = "architecture",
           .preset = "ring-uma",
           .choices = {"ring-uma", "ring-numa", "mesh-numa"},
           .help = "Snooping with a full copy or with homes, or a directory, which is the default on a `fabric`",
           .preset_under =
               OtherPreset{FabricSettings::kind_key,
                           names_of_kinds<TopologyKind>([](const TopologyKind&) { return true; }), "mesh-numa"}}),
      .protocol = read.choice<ProtocolKind>({.key = "protocol",
                                             .preset = "msi",
                                             .choices = {"msi", "mesi", "moesi"},
                                             .help = "The states of a cached line. `msi` is the thesis's"}),
      .nodes = read.integer(
          {.key = "nodes", .preset = "16", .range = {2, most_nodes}, .role = Role::shape, .help = "Nodes, N"}),
      .layout = read.choice<Layout>({.key = "layout",
                                     .preset = "ring",
                                     .choices = {"ring", "grid"},
                                     .role = Role::shape,
                                     .help = "Layout of the fibres. A grid is as square as the factors of N allow"}),
      .length = read.quantity({.key = "length",
                               .unit = Unit::metres,
                               .preset = "1 km",
                               .range = positive,
                               .role = Role::link,
                               .help = "The ring's circumference, or the grid's spacing"}),
      .topology = read.file({.key = "topology",
                             .role = Role::shape,
                             .help = "A GraphML file, in place of `nodes`, `layout` and `length`"}),
      .unknown_length =
          read.optional_quantity({.key = "unknown_length",
                                  .unit = Unit::metres,
                                  .role = Role::link,
                                  .help = "Length of a fibre for which the file has no length or coordinates"}),
      .share = ratio("share", "1e-3", {1e-9, 1}, "Memory accesses that go to shared memory, s"),
      .hit_ratio = ratio("hit_ratio", "0.95", zero_to_one,
                         "Accesses that hit in the cache, h. With a trace, only the private ones"),
      .read_ratio = ratio("read_ratio", "0.75", zero_to_one, "Accesses that read, r"),
      .memory_ratio = ratio("memory_ratio", "0.2", above_zero_to_one, "Instructions that access memory"),
      .instruction_time =
          time("instruction_time", "2 ns", "Time of an instruction that does not access memory", positive),
      .cache_time = time("cache_time", "10 ns", "Time of a cache lookup, t₁", positive),
      .memory_time = time("memory_time", "1 µs", "Time that memory adds to a miss, t₂"),
      .interface_time = time("interface_time", "3 µs", "Delay at each node that a message reaches, t₃"),
      .bandwidth = read.quantity({.key = "bandwidth",
                                  .unit = Unit::bytes_per_second,
                                  .preset = "10 Gbps",
                                  .range = positive,
                                  .role = Role::link,
                                  .help = "Bandwidth of one wavelength"}),
      .cache_size = size("cache_size", "1024 kB", "Each node's cache of shared memory, rounded down to whole sets"),
      .line_size = size("line_size", "4 kB", "Size of a cache line"),
      .ways = read.integer({.key = "ways",
                            .preset = "8",
                            .range = {1, 4096},
                            .help = "Lines per set, replaced least recently used first"}),
      .control_size = size("control_size", "32 B",
                           "Size of a control message, and of a line's header. On the fibres it takes no time"),
      .shared_size = size("shared_size", "1024 MB", "The memory that `addresses` touches"),
      .wavelengths =
          read.optional_integer({.key = "wavelengths",
                                 .range = {1, 4096},
                                 .absent = "unlimited",
                                 .help = "Wavelengths that carry cache lines, in each direction of a fibre"}),
      .workload = read.choice<AccessSource>({.key = "workload",
                                             .preset = "addresses",
                                             .choices = {"addresses", "drawn", "trace"},
                                             .help = "Random lines, the thesis's probabilities of states, or a file"}),
      .trace = read.file({.key = "trace",
                          .help = "A memory trace, or with a * in its name one for each processor",
                          .only_under = {"workload", "trace"}}),
      .order = read.choice<Order>({.key = "order",
                                   .preset = "timed",
                                   .choices = {"timed", "file"},
                                   .help = "A trace runs at each processor's own pace, or one reference at a time"}),
      .detail = read.choice<Granularity>({.key = "detail",
                                          .preset = "transaction",
                                          .choices = {"transaction", "message"},
                                          .role = Role::method,
                                          .help = "`message` makes actors of the rings' interfaces, and of the mesh's "
                                                  "homes and processors. It is slower"}),
      .private_hit_ratio = 0,
  };
  parameters.private_hit_ratio = parameters.hit_ratio;
  for (const auto& [key, share] :
       {std::pair{"hit_ratio", &parameters.hit_ratio}, {"read_ratio", &parameters.read_ratio}})
    if (const auto found = read.given().find(std::string(measured_prefix) + key); found != read.given().end())
      *share = std::get<double>(found->second);
  return parameters;
}

KeyErrors Parameters::errors() const {
  if (!fabric.stray_key.empty()) return {{fabric.stray_key, fmt::format("needs {}", FabricSettings::kind_key)}};
  KeyErrors found;
  if (has_fabric()) {
    found = FabricSettings::as_own(network().errors());
    if (has_token()) found.push_back({"architecture", "must be `mesh-numa` on a `fabric`, which has no token"});
    if (!topology.empty()) found.push_back({"topology", "gives fibres, and `fabric` takes their place; keep one"});
  }
  if (sets() == 0) found.push_back({"cache_size", fmt::format("holds less than one set of {} lines", ways)});
  if (cache_size / line_size > most_cache_lines)
    found.push_back({"cache_size",
                     fmt::format("holds {:.0f} lines, and the limit is {}", cache_size / line_size, most_cache_lines)});
  if (shared_lines() == 0) found.push_back({"shared_size", "is less than one line"});
  if (workload == AccessSource::trace && trace.empty()) found.push_back({"workload", "needs a file under `trace`"});
  if (workload == AccessSource::drawn && topology.empty() && !has_fabric())
    if (const std::string flaw = DrawnSharing(*this, nodes).flaw(); !flaw.empty())
      found.push_back({"workload", "cannot be drawn: " + flaw});
  return found;
}

DrawnSharing::DrawnSharing(const Parameters& parameters, std::size_t nodes) {
  const auto others = static_cast<double>(nodes - 1);
  const Ratio holds_clean = parameters.hit_ratio * parameters.read_ratio * parameters.share;
  const Ratio holds_dirty = parameters.hit_ratio * (1 - parameters.read_ratio) * parameters.share;
  clean = 1 - std::pow(1 - holds_clean, others);
  dirty = others * holds_dirty * std::pow(1 - holds_dirty, others);
}

std::string DrawnSharing::flaw() const {
  return clean + dirty > 1 ? "at this share and number of nodes, the thesis's P_c and P_d add up to more than 1" : "";
}

Seconds ActivityTimes::total() const { return std::accumulate(times.begin(), times.end(), 0.0); }

void ActivityTimes::add(double weight, const ActivityTimes& other) {
  for (std::size_t i = 0; i < times.size(); ++i) times[i] += weight * other.times[i];
}

std::vector<Detail> ActivityTimes::details(const std::vector<std::pair<std::string, Seconds>>& others) const {
  std::vector<Detail> result;
  auto states = others;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i] == 0) continue;
    result.push_back(term(names[i], times[i]));
    states.emplace_back(names[i], times[i]);
  }
  Seconds cycle = 0;
  for (const auto& [name, time] : states) cycle += time;
  for (const auto& [name, time] : states)
    result.push_back({tables::states, name, "share of time", Unit::ratio, time / cycle});
  return result;
}

IdleKeys idle_keys(const Parameters& parameters) {
  IdleKeys idle;
  parameters.fabric.add_idle_keys(idle);
  idle.unless(
      !parameters.has_fabric(), "the nodes are joined by fibres, and not by a fabric",
      {"layout", "length", "interface_time", "bandwidth", "wavelengths", "network_utilisation", "wavelengths_filled"});
  idle.unless(parameters.has_fabric(), "there is a fabric", {"messages", "message_latency", "max_utilisation"});
  idle.unless(parameters.topology.empty(), "there is no file under topology", {"nodes", "layout", "length"});
  idle.unless(!parameters.topology.empty(), "there is a file under topology", {"unknown_length"});
  idle.unless(parameters.workload == AccessSource::trace, "workload is trace",
              {"order", "run_time", "read_misses", "write_misses", "upgrades", "invalidations", "dirty_evictions",
               "dirty_fetches"});
  idle.unless(parameters.workload != AccessSource::trace, "workload is addresses or drawn", {"read_ratio"});
  return idle;
}

Description description() {
  return {
      .name = "shared-memory",
      .summary = "Cache-coherent shared memory over WDM fibre or any fabric, by snoop token or by directory",
      .paper =
          "Taniguchi, \"Design and Evaluation of Shared Memory Architecture for WDM-based λ Computing Environment\", "
          "2006",
      .assumptions = {"A processor has one access outstanding, and exponential private work between shared accesses.",
                      "The token circles without pause. Verify, lock, invalidate and unlock take a lap each.",
                      "A line has one transaction at a time.", "Evictions run in the background.",
                      "Light takes 5 µs per km, along shortest paths."},
      .metrics = {{"access_time", Unit::seconds, "Mean time of an access to shared memory", true},
                  gain({"mips", Unit::none, "Million instructions per second, all nodes together", true}),
                  {"read_time", Unit::seconds, "Mean time of a shared read"},
                  {"write_time", Unit::seconds, "Mean time of a shared write"},
                  {"access_time_p99", Unit::seconds, "99th percentile of the access time"},
                  {"network_utilisation", Unit::ratio, "`wavelengths_filled`, capped at 1"},
                  {"wavelengths_filled", Unit::none, "All traffic divided by the bandwidth of one wavelength"},
                  {"messages", Unit::none, "On a `fabric`: messages between nodes, per shared access"},
                  {"message_latency", Unit::seconds, "Their mean latency"},
                  {"max_utilisation", Unit::ratio, "Share of the time for which the fabric's busiest channel is held"},
                  {"token_wait", Unit::seconds, "Mean wait for the token, per shared access"},
                  {"blocked_share", Unit::ratio, "Accesses that wait for another transaction on their line"},
                  gain({"hit_ratio", Unit::ratio, "Shared accesses that hit"}),
                  {"read_ratio", Unit::ratio, "Shared accesses that read"},
                  {"run_time", Unit::seconds, "Time to run a trace"},
                  {"read_misses", Unit::none, "Reads that miss, in a trace"},
                  {"write_misses", Unit::none, "Writes that miss, in a trace"},
                  {"upgrades", Unit::none, "Writes that hit a line that others may have too, in a trace"},
                  {"invalidations", Unit::none, "Copies removed, in a trace"},
                  {"dirty_evictions", Unit::none, "Dirty lines evicted, in a trace"},
                  {"dirty_fetches", Unit::none, "Misses that find the line dirty elsewhere, in a trace"}},
      .load = "share",
      .limit = {Limit::Kind::halving, "mips"},
      .example = "share: {from: 1e-6, to: 1e-1, points: 6, scale: log}",
  };
}

}  // namespace weft::shared_memory
