#include "core/systems/multicore_clusters.hpp"

#include <fmt/format.h>

namespace weft::multicore_clusters {
namespace {
constexpr std::size_t most_chips = 131072;
constexpr std::size_t most_cores = 1048576;
}  // namespace

Bus Bus::declare(ParameterReader& read, const std::string& group, const std::string& which) {
  return {
      .bandwidth = read.optional_quantity({.key = group + ".bandwidth",
                                           .unit = Unit::bytes_per_second,
                                           .range = positive,
                                           .absent = "unlimited",
                                           .role = Role::link,
                                           .help = "Bandwidth of " + which}),
      .latency = read.quantity({.key = group + ".latency",
                                .unit = Unit::seconds,
                                .preset = "0 ns",
                                .role = Role::link,
                                .help = "Adds to the time for which a message occupies that channel"}),
  };
}

Parameters Parameters::declare(ParameterReader& read) {
  return {
      .shape = ClusterShape::declare(read, "8"),
      .chips = read.integer(
          {.key = "chips", .preset = "1", .range = {1, 64}, .role = Role::shape, .help = "Chips per node"}),
      .cores = read.integer(
          {.key = "cores", .preset = "1", .range = {1, 1024}, .role = Role::shape, .help = "Cores per chip"}),
      .message_size = read.quantity({.key = "message_size",
                                     .unit = Unit::bytes,
                                     .preset = "8192 B",
                                     .range = positive,
                                     .help = "The paper's 32 flits of 256 B"}),
      .rate = read.quantity({.key = "rate",
                             .unit = Unit::per_second,
                             .preset = "200 /s",
                             .range = positive,
                             .help = "Messages per core"}),
      .inner = NetworkSpeeds::declare(read, "inner", "inside a cluster (ACN)", {"1000 MB/s", "10 ns", "10 ns"}),
      .outer = NetworkSpeeds::declare(read, "outer", "toward and between clusters (ECN, MCN)",
                                      {"500 MB/s", "20 ns", "10 ns"}),
      .on_chip = Bus::declare(read, "on_chip", "each chip's channel (AC)"),
      .between_chips = Bus::declare(read, "between_chips", "each node's channel between its chips (EC)"),
      .locality = read.optional_quantity({.key = "locality",
                                          .unit = Unit::ratio,
                                          .range = zero_to_one,
                                          .absent = "uniform",
                                          .help = "Share of messages addressed inside their own cluster"}),
      .buffer_packets = read.optional_integer({.key = "buffer_packets",
                                               .range = {1, 1e6},
                                               .absent = "unlimited",
                                               .help = "Buffer at the end of each channel into a switch"}),
      .traffic = TrafficSettings::declare(read),
  };
}

KeyErrors Parameters::errors() const {
  if (KeyErrors found = shape.errors(traffic); !found.empty()) return found;
  if (shape.nodes() * chips > most_chips)
    return {{"chips", fmt::format("gives {} chips in all, and the limit is {}", shape.nodes() * chips, most_chips)}};
  if (shape.nodes() * cores_per_node() > most_cores)
    return {{"cores",
             fmt::format("gives {} cores in all, and the limit is {}", shape.nodes() * cores_per_node(), most_cores)}};
  if (locality && traffic.pattern != Pattern::uniform) return {{"locality", "give either locality or traffic.pattern"}};
  if (shape.clusters == 1 && locality.value_or(1) < 1)
    return {{"locality", "must be 1, as no message can leave a lone cluster"}};
  return {};
}

IdleKeys idle_keys(const Parameters& parameters) {
  IdleKeys idle;
  idle.unless(!parameters.shape.lists_sizes, "there are no sizes", {"levels"});
  idle.unless(
      parameters.shape.clusters > 1 && parameters.locality != 1,
      "there are 2 clusters or more, and locality is below 1",
      {"outer.bandwidth", "outer.network_latency", "outer.switch_latency", "external_latency", "transfer_wait"});
  idle.unless(parameters.locality != 0, "locality is above 0", {"internal_latency"});
  return idle;
}

Description description() {
  std::vector<Metric> metrics = cluster_metrics();
  metrics.push_back(
      {"transfer_wait", Unit::seconds, "Wait at both transfer switches together, per message that leaves its cluster"});
  metrics.push_back({"internal_share", Unit::ratio, "Share of messages that stay in their cluster"});
  return {
      .name = "multicore-clusters",
      .summary = "Clusters of multi-core nodes, under store-and-forward switching",
      .paper =
          "Hamid, Walters and Wills, \"An Analytical Model of Multi-Core Multi-Cluster Architecture (MCMCA)\", 2015",
      .assumptions =
          {"Messages have one size. Unless `traffic` says otherwise, each core sends them as a Poisson stream.",
           "A channel carries one whole message at a time, first come, first served.",
           "Nodes and transfer switches never fill.",
           "Routing is d-mod-k: up to the nearest common ancestor, then down.",
           "The networks inside a node take no time unless they are given speeds, as in the paper."},
      .metrics = metrics,
      .load = "rate",
      .example = "rate: {from: 200 /s, to: 2200 /s, points: 11}",
  };
}

}  // namespace weft::multicore_clusters
