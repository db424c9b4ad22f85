#include "core/workload_settings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

constexpr std::array algorithm_names{"ring", "halving-doubling", "pairwise", "all-at-once", "binomial"};

/// The first is the default.
std::vector<Algorithm> algorithms_of(CollectiveKind kind) {
  if (kind == CollectiveKind::broadcast) return {Algorithm::binomial};
  if (kind == CollectiveKind::all_to_all) return {Algorithm::pairwise, Algorithm::all_at_once};
  return {Algorithm::ring, Algorithm::halving_doubling};
}

}  // namespace

CollectiveSettings CollectiveSettings::declare(ParameterReader& read) {
  const std::vector<std::string> only_under{"workload", "collective"};
  return {
      .kind = read.choice<CollectiveKind>(
          {.key = "collective.kind",
           .preset = "all-reduce",
           .choices = {"all-reduce", "all-gather", "reduce-scatter", "all-to-all", "broadcast"},
           .help = "What the ranks do together",
           .only_under = only_under}),
      .given_algorithm = read.optional_choice<Algorithm>(
          {.key = "collective.algorithm",
           .choices = {algorithm_names.begin(), algorithm_names.end()},
           .help = "If absent, `pairwise` for all-to-all, `binomial` for broadcast, and else `ring`",
           .only_under = only_under}),
      .size = read.quantity({.key = "collective.size",
                             .unit = Unit::bytes,
                             .preset = "1 MiB",
                             .range = {0, 1e15},
                             .help = "The whole vector. For all-to-all, all that one rank sends",
                             .only_under = only_under}),
      .ranks = read.optional_integer({.key = "collective.ranks",
                                      .range = {2, 1e6},
                                      .absent = "all",
                                      .role = Role::checked,
                                      .help = "Ranks in each group. `all` shares the hosts out among the groups",
                                      .only_under = only_under}),
      .groups = read.integer({.key = "collective.groups",
                              .preset = "1",
                              .range = {1, 1e6},
                              .role = Role::checked,
                              .help = "How many such collectives run at once, each on ranks of its own",
                              .only_under = only_under}),
  };
}

Algorithm CollectiveSettings::algorithm() const { return given_algorithm.value_or(algorithms_of(kind).front()); }

WorkloadSettings WorkloadSettings::declare(ParameterReader& read) {
  return {
      .type = read.choice<WorkloadType>({.key = "workload",
                                         .preset = "traffic",
                                         .choices = {"traffic", "collective", "schedule", "mpi-trace", "messages"},
                                         .help = "Endless traffic, or work whose end is timed"}),
      .collective = CollectiveSettings::declare(read),
      .file = read.file({.key = "file",
                         .help = "The GOAL schedule, the MPI recording or trace, or the list of messages",
                         .only_under = {"workload", "schedule", "mpi-trace", "messages"},
                         .in_folder = "rank-*.calls"}),
      .ignored_columns =
          read.text({.key = "ignore_columns",
                     .absent = "none",
                     .help = "Columns of a list of messages, a placement or `message_sizes` that have no bearing",
                     .lists_names = true}),
      .time_unit = read.optional_quantity({.key = "time_unit",
                                           .unit = Unit::seconds,
                                           .range = positive,
                                           .absent = "auto",
                                           .role = Role::checked,
                                           .help = "What a time of 1 stands for in the list of messages",
                                           .only_under = {"workload", "messages"}}),
      .size_scale = read.quantity({.key = "size_scale",
                                   .preset = "1",
                                   .range = {0, 1e9},
                                   .help = "Multiplies the size of every message in that file",
                                   .only_under = {"workload", "schedule", "mpi-trace", "messages"}}),
      .host_speed = read.quantity({.key = "host_speed",
                                   .unit = Unit::flops,
                                   .preset = "1 Gflop/s",
                                   .range = positive,
                                   .help = "Speed of every rank of a trace of SimGrid's, whatever a platform file says",
                                   .only_under = {"workload", "mpi-trace"}}),
      .communicators = read.choice<Communicators>(
          {.key = "communicators",
           .preset = "unknown",
           .choices = {"unknown", "world"},
           .help = "`world` says that every collective in a trace of SimGrid's ran among all ranks",
           .only_under = {"workload", "mpi-trace"}}),
      .partial_waitall = read.choice<PartialWaitall>(
          {.key = "partial_waitall",
           .preset = "unknown",
           .choices = {"unknown", "oldest", "all"},
           .help = "The requests that a `waitall` in such a trace ends, if it is for fewer than are open",
           .only_under = {"workload", "mpi-trace"}}),
      .eager_limit = read.optional_quantity({.key = "eager_limit",
                                             .unit = Unit::bytes,
                                             .absent = "unlimited",
                                             .help = "A message of this size or more waits until its receive is posted",
                                             .only_under = {"workload", "schedule", "mpi-trace"}}),
      .send_order = read.choice<SendOrder>(
          {.key = "send_order",
           .preset = "in-order",
           .choices = {"in-order", "at-once"},
           .help = "Whether a GOAL rank's ready sends leave one after another, or share its link",
           .only_under = {"workload", "schedule"}}),
      .placement = read.file({.key = "placement",
                              .preset = "packed",
                              .choices = {"packed", "random"},
                              .help = "Where the ranks run: on the first hosts, at random, or as a file lists",
                              .only_under = {"workload", "collective", "schedule", "mpi-trace", "messages"}}),
  };
}

Objections WorkloadSettings::objections() const {
  if (!has_end()) return {};
  if (type != WorkloadType::collective) return file.empty() ? Objections{{"workload", "needs `file`"}} : Objections{};
  const std::vector<Algorithm> fitting = algorithms_of(collective.kind);
  if (std::ranges::find(fitting, collective.algorithm()) != fitting.end()) return {};
  std::vector<std::string> names;
  for (const Algorithm each : fitting) names.emplace_back(algorithm_names.at(static_cast<std::size_t>(each)));
  return {{"collective.algorithm", fmt::format("this kind of collective takes {}", listed(names))}};
}

}  // namespace weft
