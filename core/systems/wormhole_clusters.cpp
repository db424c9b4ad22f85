#include "core/systems/wormhole_clusters.hpp"

#include <fmt/format.h>

namespace weft::wormhole_clusters {

Parameters Parameters::declare(ParameterReader& read) {
  constexpr NetworkSpeeds::Presets net1{"500 MB/s", "20 ns", "10 ns"};
  return {
      .shape = ClusterShape::declare(read, "32"),
      .message_flits =
          read.integer({.key = "message_flits", .preset = "32", .range = {1, 1e6}, .help = "Flits per message, M"}),
      .flit_size = read.quantity(
          {.key = "flit_size", .unit = Unit::bytes, .preset = "256 B", .range = positive, .help = "Size of a flit, L"}),
      .rate = read.quantity({.key = "rate",
                             .unit = Unit::per_second,
                             .preset = "200 /s",
                             .range = positive,
                             .help = "Messages per node of speed 1"}),
      .heterogeneity = read.quantity({.key = "heterogeneity",
                                      .unit = Unit::ratio,
                                      .preset = "0",
                                      .range = {.high = 1, .excludes_high = true},
                                      .help = "H: cluster speeds alternate 1−H and 1+H. With C odd the last is 1"}),
      .speeds = read.list({.key = "speeds",
                           .range = positive,
                           .help = "One speed per cluster, in place of H. A node sends `rate` times its speed"}),
      .inner = NetworkSpeeds::declare(read, "inner", "inside a cluster (ICN1)", net1),
      .outer = NetworkSpeeds::declare(read, "outer", "toward and between clusters (ECN1, ICN2)", net1),
      .buffer_flits = read.integer(
          {.key = "buffer_flits", .preset = "1", .range = {1, 1e6}, .help = "Buffer at the end of each channel"}),
      .detail = read.choice<Granularity>({.key = "detail",
                                          .preset = "message",
                                          .choices = {"message", "flit"},
                                          .role = Role::method,
                                          .help = "`flit` moves every flit as an event: same results, slowly"}),
      .traffic = TrafficSettings::declare(read),
  };
}

KeyErrors Parameters::errors() const {
  KeyErrors found = shape.errors(traffic);
  if (!speeds.empty() && speeds.size() != shape.clusters)
    found.push_back(
        {"speeds", fmt::format("expected {} speeds, one per cluster, got {}", shape.clusters, speeds.size())});
  if (!speeds.empty() && heterogeneity != 0) found.push_back({"speeds", "give either speeds or heterogeneity"});
  return found;
}

std::vector<double> Parameters::cluster_speeds() const {
  if (!speeds.empty()) return speeds;
  std::vector<double> alternating(shape.clusters, 1);
  for (std::size_t i = 0; i + 1 < shape.clusters; i += 2) {
    alternating[i] = 1 - heterogeneity;
    alternating[i + 1] = 1 + heterogeneity;
  }
  return alternating;
}

IdleKeys idle_keys(const Parameters& parameters) {
  IdleKeys idle;
  idle.unless(!parameters.shape.lists_sizes, "there are no sizes", {"levels"});
  idle.unless(parameters.shape.clusters > 1, "there are 2 clusters or more",
              {"outer.bandwidth", "outer.network_latency", "outer.switch_latency", "heterogeneity", "external_latency",
               "concentrator_wait"});
  idle.unless(parameters.shape.levels > 1, "levels is above 1", {"inner.switch_latency"});
  return idle;
}

Description description() {
  std::vector<Metric> metrics = cluster_metrics();
  metrics.push_back({"concentrator_wait", Unit::seconds,
                     "Wait at the concentrator and the dispatcher together, per message that leaves its cluster"});
  return {
      .name = "wormhole-clusters",
      .summary = "Clusters of m-port n-trees joined by another tree, under wormhole switching",
      .paper =
          "Javadi, Abawajy, Akbari and Nahavandi, \"Communication Network Analysis of the Enterprise Grid "
          "Systems\", 2007",
      .assumptions = {"Messages have one length. Unless `traffic` says otherwise, each node sends them as a Poisson "
                      "stream, to all others alike.",
                      "A channel serves claims first come, first served, and stays with a message until its last "
                      "flit has left the buffer at its end. There are no virtual channels.",
                      "Source queues, concentrators, dispatchers and destinations never fill, and pass flits on as "
                      "they come.",
                      "Routing is d-mod-k: up to the nearest common ancestor, then down.",
                      "The paper's unit of time is taken as a microsecond."},
      .metrics = metrics,
      .load = "rate",
      .example = "rate: {from: 100 /s, to: 1000 /s, points: 10}",
  };
}

}  // namespace weft::wormhole_clusters
