// What a scenario gets when it leaves the switching, the buffers and the ties to weft.
#include <bit>

#include "tests/programs.hpp"

namespace weft {
namespace {

std::string network_with(const std::string& keys, const std::string& more = "") {
  return fmt::format("system: network\nparameters: {{{}}}\n{}", keys, more);
}

double value_of(const PointResult& point, const std::string& metric) { return point.interval(metric).value().value; }

std::string bottleneck_of(const PointResult& point, const std::string& source = simulation) {
  return point.table(source, tables::bottleneck).at(0).item;
}

}  // namespace

TEST_CASE("a workload that ends is not stored whole at every hop, unless that is asked for") {
  const std::string reduce = "topology: {kind: fat-tree, levels: 3}, workload: collective, collective.size: 1 GB";
  CHECK_THAT(completion(run(network_with(reduce)).points[0]), to_digits(39.7e-3, 3));
  CHECK_THAT(completion(run(network_with(reduce + ", switching: store-and-forward")).points[0]),
             to_digits(104.4e-3, 4));

  // Over 16 links and 15 switches, from one corner to the other.
  const Workspace here;
  here.write("m.csv", "0,0,63,50 MB\n");
  here.write("s.goal",
             "num_ranks 64\nrank 0 {\nsend 50000000b to 63 tag 0\n}\nrank 63 {\nrecv 50000000b from 0 tag 0\n}");
  const Results results = here.run(
      network_with("topology.kind: mesh",
                   "cases: {list: {workload: messages, file: m.csv}, goal: {workload: schedule, file: s.goal}}"));
  for (const PointResult& point : results.points) CHECK_THAT(completion(point), WithinRel(1e-3 + 15 * 100 * ns, 1e-6));
}

TEST_CASE("a router's default buffer fills a long wire, and a smaller one is named as the bottleneck") {
  const std::string reduce = "topology.kind: fat-tree, link.latency: 500 ns, workload: collective, switching: router";
  CHECK_THAT(completion(run(network_with(reduce + ", collective.size: 32 MB")).points[0]), WithinRel(1.327e-3, 0.01));

  const PointResult starved = run(network_with(reduce + ", collective.size: 1 MB, buffer_flits: 8")).points[0];
  CHECK_THAT(bottleneck_of(starved), has("buffers behind"));
  CHECK_THAT(error_of(starved, "refined", "completion_time"), WithinAbs(0, 0.2));

  // Only the links between groups are long.
  const PointResult groups =
      run(network_with("topology.kind: dragonfly, global_link.latency: 2 us, switching: router, load: 0.3",
                       "run: {samples: 20000}"))
          .points[0];
  CHECK_FALSE(groups.is_saturated());
  CHECK_THAT(value_of(groups, "accepted_load"), WithinRel(0.3, 0.05));
}

TEST_CASE("wormhole switching refuses a buffer that cannot cover its wire, and by default takes one that does") {
  const Workspace here;
  for (const char* keys : {"link.latency: 1 us, buffer_flits: 1", "host_link.latency: 50 ns, buffer_flits: 16"}) {
    const Ending ending = here.command(
        "check", network_with(fmt::format("topology: {{kind: mesh, size: 4x4}}, switching: wormhole, {}", keys)));
    CHECK_THAT(ending.errors, has("s.yaml:2: buffer_flits:") && has("`switching: router`"));
  }
  // 50 ns each way are 19.5 flits of 5.12 ns.
  const Results results =
      here.run(network_with("topology: {kind: mesh, size: 4x4}, switching: wormhole, link.latency: 50 ns, load: 0.4",
                            "sweep: {buffer_flits: [enough, 20]}\nrun: {samples: 5000, common_random_numbers: true}"));
  CHECK(value_of(results.points[0], "latency") == value_of(results.points[1], "latency"));
}

TEST_CASE("cut-through's default buffers do not set the limit, and those that do are named") {
  const std::string fabric =
      GENERATE(as<std::string>{}, "topology.kind: fat-tree, routing: spray",
               "topology: {kind: fat-tree, ports: 4, levels: 3}, link.latency: 20 ns, message_size: 16 KiB");
  CAPTURE(fabric);
  const Results results = Workspace().saturate(network_with(
      fabric + ", switching: cut-through, load: 0.8", "sweep: {buffer_size: [ample, enough]}\nrun: {precision: 4%}"));
  CHECK(results.points[0].interval(limit_metric).value().low >= 0.9);
  CHECK(results.points[1].interval(limit_metric).value().high < 0.75);
  if (fabric.ends_with("spray")) CHECK(agree(results.points[1].interval(limit_metric), 0.66, 0.04 * 0.66));
  for (const char* source : {simulation, "refined"}) {
    CHECK_THAT(bottleneck_of(results.points[0], source), !has("buffers"));
    CHECK_THAT(bottleneck_of(results.points[1], source), has("buffers behind"));
  }
}

TEST_CASE("under adaptive routing the bottleneck is the channel that the run finds full") {
  const Workspace here;
  here.write("links.csv", "a,b\na,b\n");
  const std::string rule = GENERATE("store-and-forward", "wormhole", "cut-through");
  CAPTURE(rule);
  const PointResult found =
      here.saturate(network_with(
                        "topology: {kind: graph, file: links.csv, hosts_per_switch: 4}, routing: adaptive, load: 0.1, "
                        "switching: " +
                            rule,
                        "run: {precision: 3%}"))
          .points[0];
  // Four hosts send 4/7 of their load over two links.
  CHECK(found.interval(limit_metric).value().low <= 0.875);
  CHECK_THAT(bottleneck_of(found), has("link (a to b)") || has("link (b to a)"));
}

TEST_CASE("ugal carries nearly what valiant does under adversarial traffic, and what minimal does under uniform") {
  const std::string rule = GENERATE("cut-through", "store-and-forward");
  CAPTURE(rule);
  const std::string dragonfly =
      "topology: {kind: dragonfly, hosts_per_switch: 2}, link: {bandwidth: 100 Gb/s, latency: 100 ns}, "
      "message_size: 4 KiB, switching: " +
      rule;
  // Valiant's busiest channel is full at 0.5.
  const PointResult adversarial =
      Workspace()
          .saturate(network_with(dragonfly + ", routing: ugal, traffic.pattern: next-group, load: 0.1",
                                 "run: {precision: 5%}"))
          .points[0];
  CHECK(highest_stable(adversarial) >= 0.4);

  const Results uniform =
      run(network_with(dragonfly + ", load: 0.6", "sweep: {routing: [minimal, ugal]}\nrun: {samples: 40000}"));
  CHECK(value_of(uniform.points[1], "latency") < 1.1 * value_of(uniform.points[0], "latency"));
}

TEST_CASE("of a graph's shortest paths, minimal takes the widest and then the quickest, in any order of rows") {
  const auto [fast, slow, expected] = GENERATE(table<std::string, std::string, Seconds>({
      {"a,fast,100 GB/s\nfast,b,100 GB/s\n", "a,slow,1 GB/s\nslow,b,1 GB/s\n", 10 * us},
      // The narrow link is not the first.
      {"a,fast,50 GB/s\nfast,b,50 GB/s\n", "a,slow,100 GB/s\nslow,b,1 GB/s\n", 20 * us},
      {"a,fast,100 GB/s,1 us\nfast,b,100 GB/s,1 us\n", "a,slow,100 GB/s,1 us\nslow,b,100 GB/s,9 ms\n", 12 * us},
  }));
  const Workspace here;
  here.write("m.csv", "0,0,2,1 MB\n");
  const std::string scenario = network_with(
      "topology: {kind: graph, file: links.csv}, host_link.bandwidth: 100 GB/s, switch_delay: 0, workload: messages, "
      "file: m.csv");
  for (const std::string& rows : {fast + slow, slow + fast}) {
    here.write("links.csv", rows);
    CHECK_THAT(completion(here.run(scenario).points[0]), WithinRel(expected, 1e-6));
  }
  here.write("links.csv", fast + slow);
  CHECK(completion(here.run(scenario, {"--set", "topology.ties=spread"}).points[0]) >= 1e-3);
}

TEST_CASE("cables of one machine room all carry traffic, though their latencies and speeds differ a little") {
  const Workspace here;
  here.write("links.csv", "a,b,400 Gb/s,5 ns\na,b,399.9 Gb/s,150 ns\n");
  const PointResult point =
      here.predict(network_with("topology: {kind: graph, file: links.csv, hosts_per_switch: 4}, load: 0.1")).points[0];
  CHECK_THAT(limit_of(point, "refined"), WithinRel(0.875, 1e-3));
}

TEST_CASE("a GOAL rank's ready sends leave one after another") {
  const auto [ranks, bytes] = GENERATE(table<int, int>({{8, 1'000'000}, {128, 256'000}}));
  // A binomial broadcast, with no order among the sends of a rank.
  std::string goal = fmt::format("num_ranks {}\n", ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    const auto known = static_cast<int>(std::bit_floor(static_cast<unsigned>(rank)));
    goal += fmt::format("rank {} {{\n", rank);
    if (rank > 0) goal += fmt::format("got: recv {}b from {} tag 0\n", bytes, rank - known);
    for (int step = std::max(1, 2 * known); rank + step < ranks; step *= 2) {
      goal += fmt::format("to{0}: send {1}b to {0} tag 0\n", rank + step, bytes);
      if (rank > 0) goal += fmt::format("to{} requires got\n", rank + step);
    }
    goal += "}\n";
  }
  const Workspace here;
  here.write("s.goal", goal);
  const std::string keys = fmt::format(
      "topology: {{kind: fat-tree, ports: {}, levels: 1}}, link.bandwidth: 1 GB/s, switch_delay: 0, workload: "
      "schedule, file: s.goal",
      ranks);
  const double rounds = std::log2(ranks);
  const Seconds each = bytes * ns;
  const Results results =
      here.run(network_with(keys, "sweep: {eager_limit: [unlimited, 0], switching: [flow, cut-through, router]}"));
  for (const PointResult& point : results.points) CHECK_THAT(completion(point), WithinRel(rounds * each, 0.01));
  // Each message is then sent twice, by the host and by the switch.
  CHECK_THAT(completion(here.run(network_with(keys + ", switching: store-and-forward")).points[0]),
             WithinRel(2 * rounds * each, 1e-6));
  CHECK_THAT(completion(here.run(network_with(keys + ", send_order: at-once")).points[0]),
             WithinRel(rounds * (rounds + 1) / 2 * each, 1e-6));
}

TEST_CASE("the clock's tick changes no result") {
  const std::string mesh = "topology: {kind: mesh, size: 4x4}, workload: collective, collective.size: 16 kB";
  const Results results = run(network_with(
      mesh, "sweep: {switching: [store-and-forward, flow, cut-through, router], message_size: [8 kB, 1 GB, 10 GB]}"));
  CHECK_THAT(completion(results.points[0]), WithinRel(2.36 * us, 1e-6));
  for (std::size_t i = 0; i < results.points.size(); ++i)
    CHECK(completion(results.points[i]) == completion(results.points[i - i % 3]));

  // Nor does a very slow link that nothing crosses, or a very large message elsewhere.
  const Workspace here;
  here.write("links.csv", "a,b,50 GB/s\nb,c,1 kB/s\n");
  here.write("m.csv", "0,0,1,1000 B\n");
  here.write("both.csv", "0,0,1,100 GB\n3,0,1,1000 B\n");
  const std::string line = "topology: {kind: graph, file: links.csv}, workload: messages, ";
  CHECK_THAT(completion(here.run(network_with(line + "file: m.csv")).points[0]), WithinRel(220 * ns, 1e-4));
  CHECK_THAT(
      completion(here.run(network_with("topology.kind: fat-tree, workload: messages, file: both.csv")).points[0]) - 3,
      WithinRel(120 * ns, 1e-4));
}

}  // namespace weft
