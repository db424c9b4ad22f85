#include "core/systems/dynamic_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

namespace weft::dynamic_table {
namespace {

// The thesis's table 3.1, for 2¹⁵ to 2²⁰ entries, and the middle of its range for bookkeeping.
using Timings = std::array<Seconds, 6>;
constexpr Timings measured_reshuffles{0.034124, 0.090800, 0.361552, 0.858180, 0.802737, 1.154651};
constexpr Timings measured_copies{0.018304, 0.042402, 0.132052, 0.299859, 0.359138, 1.074019};
constexpr Seconds bookkeeping = 65e-6;
constexpr double most_events_per_span = 1e8;

/// Linear between the table's rows, and in proportion beyond them.
Seconds measured(const Timings& timings, std::size_t entries) {
  const double size = static_cast<double>(entries) / 0x1p15;
  if (size <= 1) return bookkeeping + size * timings.front();
  if (size >= 32) return bookkeeping + size / 32 * timings.back();
  const auto row = static_cast<std::size_t>(std::log2(size));
  return bookkeeping + std::lerp(timings[row], timings[row + 1], size / std::exp2(row) - 1);
}

}  // namespace

Parameters Parameters::declare(ParameterReader& read) {
  constexpr Range spans{1e-9, 1e12};
  const auto time = [&](const char* key, const char* preset, Range range, const char* help) {
    return read.quantity({.key = key, .unit = Unit::seconds, .preset = preset, .range = range, .help = help});
  };
  return {
      .churn = read.choice<ChurnKind>(
          {.key = "churn",
           .preset = "office",
           .choices = {"office", "birth-death", "random-walk", "trace"},
           .role = Role::shape,
           .help = "How machines come and go. `office` is synthetic, after the lost Phish trace"}),
      .trace = read.file({.key = "trace",
                          .role = Role::shape,
                          .help = "An `.avt` file, or a CSV of events or intervals",
                          .only_under = {"churn", "trace"}}),
      .trace_unit = time("trace_unit", "1 s", spans, "Unit of a trace's times, where they are numbers"),
      .machines = read.integer({.key = "machines",
                                .preset = "50",
                                .range = {1, most_machines},
                                .role = Role::shape,
                                .help = "Number of machines, for generated churn"}),
      .mean_up = time("mean_up", "3600 s", spans, "Mean time that a machine is up. `office` shortens it, most by day"),
      .mean_down = time("mean_down", "1800 s", spans, "Mean time that a machine is down. `office` lengthens it by day"),
      .mean_step = time("mean_step", "50 s", spans, "Mean time between the steps of `random-walk`"),
      .duration = time("duration", "847395 s", spans, "The span that totals refer to. A trace has its own"),
      .fraction = read.quantity({.key = "fraction",
                                 .unit = Unit::ratio,
                                 .preset = "0.95",
                                 .range = {.high = 1, .excludes_low = true},
                                 .help = "Share of the available machines that a reshuffle puts to use, p"}),
      .policy = read.choice<Policy>(
          {.key = "policy",
           .preset = "fixed",
           .choices = {"fixed", "adaptive", "static"},
           .help = "Keep p, choose it anew after each window, or use the fewest machines ever available"}),
      .window = time("window", "1 h", spans, "Time between the adaptive policy's choices of p"),
      .alpha = read.quantity(
          {.key = "alpha", .preset = "0.125", .range = {0, 4}, .help = "N active machines do N^α work per second"}),
      .costs = read.choice<Costs>(
          {.key = "costs",
           .preset = "fixed",
           .choices = {"fixed", "measured", "network"},
           .help = "`reshuffle_time` with free copies, the thesis's table 3.1, or transfers over the LAN"}),
      .reshuffle_time = time("reshuffle_time", "1 s", {0, 1e12}, "Time of a reshuffle under `costs: fixed`"),
      .entries = read.integer(
          {.key = "entries", .preset = "1048576", .range = {1, 1e12}, .help = "Entries that one machine can hold"}),
      .entry_size = read.quantity(
          {.key = "entry_size", .unit = Unit::bytes, .preset = "16 B", .range = {1, 1e9}, .help = "Size of one entry"}),
      .bandwidth = read.quantity({.key = "bandwidth",
                                  .unit = Unit::bytes_per_second,
                                  .preset = "10 Mbps",
                                  .range = positive,
                                  .role = Role::link,
                                  .help = "Bandwidth of a machine's link to the LAN's switch, each way"}),
      .latency = read.quantity({.key = "latency",
                                .unit = Unit::seconds,
                                .preset = "1 ms",
                                .role = Role::link,
                                .help = "Latency of a machine's link"}),
      .control_size = read.quantity({.key = "control_size",
                                     .unit = Unit::bytes,
                                     .preset = "64 B",
                                     .range = {1, 1e9},
                                     .help = "Size of a notice, a question or an acknowledgement on the LAN"}),
      .placement = read.choice<Placement>({.key = "placement",
                                           .preset = "modulo",
                                           .choices = {"modulo", "consistent"},
                                           .help = "`consistent` moves only the entries of machines that come or go"}),
      .map = read.choice<MapKind>({.key = "map",
                                   .preset = "single",
                                   .choices = {"single", "replicated"},
                                   .help = "Who knows which machine has which slot: the coordinator, or every machine "
                                           "of the table. `replicated` needs `costs: network`"}),
      .lookups = read.quantity({.key = "lookups",
                                .unit = Unit::per_second,
                                .preset = "0 /s",
                                .help = "Rate of lookups. Above 0, the table holds real entries"}),
      .keys = read.integer(
          {.key = "keys", .preset = "10000", .range = {1, 1e7}, .help = "Distinct keys that lookups ask for"}),
      .zipf = read.quantity(
          {.key = "zipf", .preset = "1", .range = {0, 10}, .help = "The exponent of the keys' popularity"}),
      .counted_reshuffles = read.optional_quantity({.key = "counted_reshuffles",
                                                    .role = Role::method,
                                                    .help = "A count for `published` to use in place of its own"}),
      .detail = read.choice<Method>({.key = "detail",
                                     .preset = "fast",
                                     .choices = {"fast", "plain"},
                                     .role = Role::method,
                                     .help = "Under `plain`, each machine's actor times its own stays, and handles its "
                                             "own entries. It is slower"}),
  };
}

KeyErrors Parameters::errors() const {
  if (map == MapKind::replicated && costs != Costs::network)
    return {{"map", "`replicated` needs `costs: network`, which times what it saves and what it costs"}};
  if (detail == Method::plain && churn == ChurnKind::random_walk)
    return {{"detail", "`plain` needs machines with stays of their own, and a random walk has only their number"}};
  if (churn == ChurnKind::trace)
    return trace.empty() ? KeyErrors{{"churn", "needs a file under `trace`"}} : KeyErrors{};
  KeyErrors found;
  if (churn == ChurnKind::random_walk && machines < 2)
    found.push_back({"machines", "must be at least 2 for a random walk"});
  const Seconds gap =
      churn == ChurnKind::random_walk ? mean_step : (mean_up + mean_down) / static_cast<double>(2 * machines);
  if (duration / gap > most_events_per_span)
    found.push_back({"duration", fmt::format("holds about {:.2g} joins and leaves, and the limit is {:g}",
                                             duration / gap, most_events_per_span)});
  if (lookups * duration > most_lookups)
    found.push_back({"lookups", fmt::format("gives {:.2g} in `duration`, and the limit is {:g}", lookups * duration,
                                            most_lookups)});
  return found;
}

Seconds Parameters::stated_reshuffle_time() const {
  return costs == Costs::measured ? measured(measured_reshuffles, entries) : reshuffle_time;
}

Seconds Parameters::stated_copy_time() const {
  return costs == Costs::measured ? measured(measured_copies, entries) : 0;
}

IdleKeys idle_keys(const Parameters& parameters) {
  const ChurnKind churn = parameters.churn;
  const bool has_lookups = parameters.lookups > 0;
  IdleKeys idle;
  idle.unless(churn == ChurnKind::trace, "churn is trace", {"trace_unit"});
  idle.unless(churn != ChurnKind::trace, "the churn is generated", {"machines", "duration"});
  idle.unless(churn == ChurnKind::office || churn == ChurnKind::birth_death, "churn is office or birth-death",
              {"mean_up", "mean_down"});
  idle.unless(churn == ChurnKind::random_walk, "churn is random-walk", {"mean_step"});
  idle.unless(parameters.policy == Policy::adaptive, "policy is adaptive", {"window", "mean_fraction"});
  idle.unless(parameters.policy != Policy::fewest, "policy is fixed or adaptive",
              {"fraction", "reshuffle_time", "counted_reshuffles"});
  idle.unless(parameters.costs == Costs::fixed, "costs is fixed", {"reshuffle_time"});
  idle.unless(parameters.costs == Costs::network, "costs is network",
              {"bandwidth", "latency", "entry_size", "control_size"});
  idle.unless(parameters.costs != Costs::fixed || has_lookups, "costs is measured or network, or there are lookups",
              {"entries"});
  idle.unless(parameters.costs == Costs::network || has_lookups, "costs is network, or there are lookups",
              {"placement"});
  idle.unless(has_lookups, "there are lookups", {"keys", "zipf", "hit_ratio", "entries_moved", "entries_lost"});
  idle.unless(parameters.times_lookups(), "costs is network, and there are lookups", {"lookup_time"});
  return idle;
}

Description description() {
  return {
      .name = "dynamic-table",
      .summary = "A table spread over a fraction of the machines that come and go",
      .paper = "Techopitayakul, \"Parallel Dynamic Tables\", 1995",
      .assumptions =
          {"The table grows when it uses under p² of the available machines, and shrinks when it has no spare for one "
           "that leaves. Either way it then uses p of them, rounded up.",
           "A machine that leaves hands over its entries first.",
           "Under `costs: network`, a machine joins or leaves when its notice has reached the coordinator.",
           "Work stops during a reshuffle, and those that overlap run back to back. A copy stalls two machines' share.",
           "Events of one instant are taken one at a time, joins first.",
           "`office` churn is synthetic. It matches what is known of the lost Phish trace."},
      .metrics = {gain({"work", Unit::none, "Work done during the run, in seconds of one machine", true}),
                  {"reshuffle_rate", Unit::per_second, "Reshuffles per second", true},
                  {"reshuffles", Unit::none, "Reshuffles during the run"},
                  {"expansions", Unit::none, "Reshuffles that grow the table"},
                  {"contractions", Unit::none, "Reshuffles that shrink the table"},
                  {"copies", Unit::none, "Copies from a machine that leaves to a spare"},
                  {"mean_active", Unit::none, "Machines in the table"},
                  {"mean_available", Unit::none, "Machines present"},
                  {"mean_fraction", Unit::ratio, "The adaptive policy's p, over time"},
                  {"paused_share", Unit::ratio, "Time lost to reshuffles and copies"},
                  gain({"hit_ratio", Unit::ratio, "Lookups that find their entry"}),
                  {"lookup_time", Unit::seconds, "Mean time of a lookup's messages, under `costs: network`"},
                  {"entries_moved", Unit::none, "Entries moved by reshuffles and copies"},
                  {"entries_lost", Unit::none, "Entries that find no room after a reshuffle"}},
      .load = "fraction",
      .limit = {Limit::Kind::peak, "work"},
      .example = "fraction: {from: 0.8, to: 1, points: 11}",
  };
}

}  // namespace weft::dynamic_table
