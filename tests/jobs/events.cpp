#include "core/random.hpp"
#include "tests/programs.hpp"

namespace weft {
namespace {

/// Four leaves of two hosts under two spines. One message of 10 MB from host 0 to host 2 takes 10 ms.
class Tree : public Workspace {
 public:
  Tree() { write("flows.csv", "0,0,2,10000000\n"); }

  [[nodiscard]] static std::string scenario(const std::string& keys) {
    return fmt::format(
        "system: network\nparameters: {{topology: {{kind: fat-tree, ports: 4, levels: 2}}, link: {{bandwidth: 1 GB/s, "
        "latency: 0}}, switch_delay: 0, workload: messages, file: flows.csv, {}}}\n",
        keys);
  }
  [[nodiscard]] PointResult under(const std::string& events, const std::string& keys = "") const {
    write("events.csv", events);
    return run(scenario("events: events.csv, " + keys)).points.at(0);
  }
};

const std::string packets =
    "switching: ethernet, transport: none, ethernet: {header_size: 0, timeout: 20 us}, packet_size: 1000";

}  // namespace

TEST_CASE("a link at half its speed for a known time delays a lone flow by half of that") {
  const std::string keys = GENERATE(as<std::string>{}, "", "detail: plain", "routing: spray", packets);
  CAPTURE(keys);
  const PointResult point = Tree().under("time,element,share\n2 ms,host 2,0.5\n6 ms,host 2,1\n", keys);
  CHECK_THAT(completion(point), WithinRel(12e-3, 1e-3));
  std::vector<Detail> series = point.table(simulation, tables::series);
  std::erase_if(series, [](const Detail& row) { return row.quantity != throughput_series; });
  REQUIRE(series.size() > 100);
  CHECK_THAT(series[series.size() / 3].value, WithinRel(0.5e9, 0.03));
  CHECK_THAT(series[3 * series.size() / 4].value, WithinRel(1e9, 0.03));
  CHECK_FALSE(point.predicted("refined", "completion_time"));
}

TEST_CASE("a flow waits for the routes to follow a failure, or for its only link to return") {
  const std::string keys = GENERATE(as<std::string>{}, "", "routing: adaptive", packets);
  CAPTURE(keys);
  const Tree tree;
  // It takes one of the two spines, and so meets one of the two failures.
  Seconds delays = 0;
  for (const char* spine : {"top 0", "Top-1"})
    delays += completion(tree.under(fmt::format("0,{},0\n", spine), "reroute_time: 3 ms, " + keys)) - 10e-3;
  CHECK_THAT(delays, WithinAbs(3e-3, 0.2e-3));
  CHECK_THAT(completion(tree.under("2 ms,host-0,0\n7 ms,host-0,1\n", keys)), WithinAbs(15e-3, 0.2e-3));
  CHECK_THAT(completion(tree.under("2 ms,top 0,0\n2 ms,top 1,0\n1 s,top 1,1\n", keys)), WithinAbs(1.008, 0.2e-3));
}

TEST_CASE("a job that is cut off says so, and the others finish") {
  const std::string keys = GENERATE(as<std::string>{}, "", "load: 0.05", packets);
  const Tree tree;
  const Estimate time = *tree.under("2 ms,leaf 1,0\n", keys).estimate("completion_time");
  CHECK(time.status == Status::deadlocked);
  CHECK(time.note == "it is cut off: there is no way from host-0 to host-2, as leaf 1 is down");

  tree.write("other.csv", "0,4,6,1000000\n");
  const PointResult point = tree.run(R"(
system: network
parameters: {topology: {kind: fat-tree, ports: 4, levels: 2}, link.bandwidth: 1 GB/s, events: events.csv}
jobs: {cut: {workload: messages, file: flows.csv}, safe: {workload: messages, file: other.csv}})")
                                .points.at(0);
  CHECK_THAT(point.estimate("completion_time")->note, has("the job 'cut' does not finish"));
  CHECK_THAT(detail(point, simulation, tables::jobs, "safe"), WithinRel(1e-3, 0.01));
}

TEST_CASE("events read the same however they were saved") {
  const std::string text = GENERATE(as<std::string>{}, "0.002,host 0,0\n0.007,host 0,1\n",
                                    "Outages\r\nShare (%);Link;Time (ms)\r\n\r\n100;HOST_0;7,0\r\n0;host 0 out;2\r\n",
                                    "time\telement\tshare\n2ms\tlink-0\t0%\n7ms\tlink-0\t100%\n",
                                    "name,start,end\nhost-0,0,0.002\nhost-0,0.007,0.008\n",
                                    "time,event,name\n0,join,host-0\n0.002,leave,host-0\n0.007,join,host-0\n");
  CAPTURE(text);
  CHECK_THAT(completion(Tree().under(text)), WithinRel(15e-3, 1e-6));
}

TEST_CASE("events that cannot be followed are refused with the reason") {
  const auto [events, keys, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"0,top 0,1\n1,tp 1,0\n", "", "events.csv:2: the fabric has no link or switch 'tp 1'; did you mean 'top 1'"},
      {"0,top 0,50\n", "", "events.csv:1: share: expected 0 to 1"},
      {"0,top 0,0\n", "switching: cut-through", "s.yaml:2: events: needs `switching` ethernet or flow"},
      {"0,top 0,0\n", "failures.mtbf: 1 s", "keep one"},
  }));
  const Tree tree;
  tree.write("events.csv", events);
  CHECK_THAT(tree.command("check", Tree::scenario("events: events.csv, " + keys)).errors, has(reason));
}

TEST_CASE("links that fail at random are down for their share of the time") {
  // The path has two links between switches, and the routes never follow.
  const PointResult point =
      Tree().run(Tree::scenario("failures: {mtbf: 1 ms, repair: 0.25 ms}, reroute_time: 1 s")).points.at(0);
  CHECK_THAT(completion(point), WithinRel(10e-3 / (0.8 * 0.8), 0.025));
}

TEST_CASE("every message arrives once through links and switches that come and go") {
  const std::string rule =
      GENERATE("flow", "ethernet, transport: nscc", "ethernet, transport: hpcc, ethernet.recovery: selective");
  const std::string routing = GENERATE("minimal", "ecmp", "spray", "adaptive", "valiant", "ugal");
  const std::string fabric = GENERATE("topology: {kind: fat-tree, ports: 4, levels: 3}", "topology.kind: dragonfly",
                                      "topology: {kind: rails, ports: 4}, servers: 8, server.gpus: 2");
  CAPTURE(rule, routing, fabric);
  const Workspace here;
  Random random(1);
  std::string events;
  for (int outage = 0; outage < 12; ++outage) {
    const std::string name =
        outage % 3 == 0 ? fmt::format("switch-{}", random.below(12)) : fmt::format("link-{}", random.below(40));
    const int start = 1 + random.below(20);
    events += fmt::format("{}us,{},{}\n{}us,{},1\n", start, name, outage % 4 == 1 ? 0.3 : 0,
                          start + 1 + random.below(20), name);
  }
  here.write("events.csv", events);
  const PointResult point =
      here
          .run(fmt::format(
              "system: network\nparameters: {{{}, routing: {}, switching: {}, events: events.csv, reroute_time: 2 us, "
              "workload: collective, collective: {{kind: all-to-all, size: 400 kB, ranks: 16}}}}\nrun: {{samples: 2}}",
              fabric, routing, rule))
          .points.at(0);
  CAPTURE(point.estimate("completion_time")->note);
  CHECK(completion(point) > 375e3 / 50e9);
  CHECK(point.estimate("latency_p99")->samples % (16UL * 15) == 0);
}

TEST_CASE("a failed switch takes all its links out") {
  const Tree tree;
  tree.write("flows.csv", "0,0,2,1000000\n0,1,3,1000000\n");
  const PointResult point = tree.run(Tree::scenario("failures.switches: 1")).points.at(0);
  CHECK(point.interval("cables")->value == 12);
  CHECK_THAT(completion(point), WithinRel(2e-3, 1e-6));
  CHECK_THAT(tree.command("check", Tree::scenario("failures.switches: 2")).errors,
             has("failures.switches: with 8 failed links the fabric falls apart"));
}

}  // namespace weft
