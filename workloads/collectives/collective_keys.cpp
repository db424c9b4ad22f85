#include "workloads/collectives/collective_keys.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace weft {
namespace {

/// The first is the default.
std::vector<Algorithm> algorithms_of(CollectiveKind kind) {
  using enum Algorithm;
  switch (kind) {
    case CollectiveKind::all_reduce: return {ring, halving_doubling, tree, in_network, nccl, mpi};
    case CollectiveKind::all_gather:
    case CollectiveKind::reduce_scatter: return {ring, halving_doubling, nccl, mpi};
    case CollectiveKind::all_to_all: return {pairwise, all_at_once, nccl, mpi};
    case CollectiveKind::broadcast:
    case CollectiveKind::reduce: return {binomial, ring, nccl, mpi};
    case CollectiveKind::send_receive: break;
  }
  return {all_at_once, nccl, mpi};
}

Algorithm declare_algorithm(ParameterReader& read, CollectiveKind kind) {
  const auto given =
      read.optional_choice<Algorithm>({.key = "collective.algorithm",
                                       .choices = {algorithm_names.begin(), algorithm_names.end()},
                                       .help = "If absent, `pairwise` for all-to-all, `binomial` for broadcast and "
                                               "reduce, and else `ring`. In `training` it is `nccl`",
                                       .preset_under = OtherPreset{"workload", {"training"}, "nccl"}});
  // One exchange can go only one way, whatever the other points of a scenario take.
  const bool counts = given && (kind != CollectiveKind::send_receive || given == Algorithm::nccl);
  return counts ? *given : algorithms_of(kind).front();
}

std::optional<Protocol> declare_protocol(ParameterReader& read) {
  std::vector<std::string> choices{protocol_names.begin(), protocol_names.end()};
  choices.emplace_back("auto");
  const auto chosen = read.choice<std::size_t>(
      {.key = "collective.protocol",
       .preset = "none",
       .choices = choices,
       .help = "NCCL's protocol, which adds its own latencies and headers. Under `nccl` the default is `auto`",
       .preset_under = OtherPreset{"collective.algorithm", {"nccl"}, "auto"}});
  return chosen < protocol_names.size() ? std::optional(static_cast<Protocol>(chosen)) : std::nullopt;
}

}  // namespace

CollectiveKeys CollectiveKeys::declare(ParameterReader& read) {
  const auto kind = read.choice<CollectiveKind>({.key = "collective.kind",
                                                 .preset = "all-reduce",
                                                 .choices = {collective_names.begin(), collective_names.end()},
                                                 .help = "What the ranks do together"});
  return {
      .kind = kind,
      .algorithm = declare_algorithm(read, kind),
      .protocol = declare_protocol(read),
      .size = read.quantity({.key = "collective.size",
                             .unit = Unit::bytes,
                             .preset = "1 MiB",
                             .range = {0, 1e15},
                             .help = "The whole vector. For all-to-all, all that one rank sends"}),
      .window = read.integer({.key = "collective.window",
                              .preset = "1",
                              .range = {1, 1e6},
                              .help = "Of send-receive: how many messages of that size a rank sends at once"}),
      .ranks = read.optional_integer({.key = "collective.ranks",
                                      .range = {2, 1e6},
                                      .absent = "all",
                                      .role = Role::checked,
                                      .help = "Ranks in each group. `all` shares the hosts out among the groups"}),
      .groups = read.integer({.key = "collective.groups",
                              .preset = "1",
                              .range = {1, 1e6},
                              .role = Role::checked,
                              .help = "How many such collectives run at once, each on ranks of its own"}),
      .launch_time = read.quantity({.key = "collective.launch_time",
                                    .unit = Unit::seconds,
                                    .preset = "0 ns",
                                    .help = "From the call to the first message, beside the protocol's own start"}),
  };
}

Algorithm CollectiveKeys::algorithm_for(CollectiveKind other) const {
  const std::vector<Algorithm> fitting = algorithms_of(other);
  if (std::ranges::count(fitting, algorithm) > 0) return algorithm;
  if (protocol == Protocol::none) return fitting.front();
  return other == CollectiveKind::all_to_all ? Algorithm::all_at_once : Algorithm::ring;
}

KeyErrors CollectiveKeys::errors() const {
  using enum Algorithm;
  if (const std::vector<Algorithm> fitting = algorithms_of(kind); std::ranges::count(fitting, algorithm) == 0) {
    std::vector<std::string> names;
    for (const Algorithm each : fitting) names.emplace_back(algorithm_names.at(static_cast<std::size_t>(each)));
    return {{"collective.algorithm",
             fmt::format("{} takes {}", collective_names.at(static_cast<std::size_t>(kind)), listed(names))}};
  }
  if (protocol != Protocol::none &&
      (algorithm == halving_doubling || algorithm == pairwise || algorithm == binomial || algorithm == mpi))
    return {
        {"collective.protocol", "is for the algorithms that NCCL has: ring, tree, in-network, all-at-once and nccl"}};
  if (algorithm == in_network && (protocol == Protocol::ll || protocol == Protocol::ll128))
    return {{"collective.protocol", "`in-network` has only Simple"}};
  return {};
}

}  // namespace weft
