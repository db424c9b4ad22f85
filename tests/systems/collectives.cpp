#include "tests/programs.hpp"

namespace weft {
namespace {

constexpr const char* every_collective = R"(cases:
  a: {collective: {kind: all-reduce, algorithm: ring}}
  b: {collective: {kind: all-reduce, algorithm: halving-doubling}}
  c: {collective: {kind: all-gather, algorithm: ring}}
  d: {collective: {kind: all-gather, algorithm: halving-doubling}}
  e: {collective: {kind: reduce-scatter, algorithm: ring}}
  f: {collective: {kind: reduce-scatter, algorithm: halving-doubling}}
  g: {collective: {kind: all-to-all, algorithm: pairwise}}
  h: {collective: {kind: all-to-all, algorithm: all-at-once}}
  i: {collective: {kind: broadcast}}
)";

std::string on_fabric(const std::string& keys, const std::string& more = "") {
  return "system: network\nparameters: {workload: collective, link: {bandwidth: 400 Gb/s, latency: 200 ns}, " + keys +
         "}\n" + more;
}

}  // namespace

TEST_CASE("on one switch every collective equals its formula") {
  const std::string switching = GENERATE("flow", "cut-through");
  const Results results = run(
      on_one_switch(16, "workload: collective, collective.size: 160000, switching: " + switching, every_collective));
  // In µs: α is 2, and a sixteenth of the vector takes 10.
  const std::vector<double> times{30 * 12, 16 + 300, 15 * 12, 8 + 150, 15 * 12, 8 + 150, 15 * 12, 2 + 150, 4 * 162};
  const std::vector<Bytes> bus_sizes{3e5, 3e5, 1.5e5, 1.5e5, 1.5e5, 1.5e5, 1.5e5, 1.5e5, 1.6e5};
  for (std::size_t i = 0; i < times.size(); ++i) {
    CAPTURE(switching, i);
    const PointResult& point = results.points.at(i);
    CHECK(point.estimate("completion_time")->status == Status::exact);
    CHECK_THAT(completion(point), WithinRel(times[i] * us, 1e-6));
    CHECK_THAT(point.interval("bus_bandwidth")->value, WithinRel(bus_sizes[i] / (times[i] * us), 1e-6));
    for (const char* model : {"published", "refined"})
      CHECK_THAT(point.predicted(model, "completion_time").value(), WithinRel(times[i] * us, 1e-9));
  }
  CHECK_THAT(detail(results.points[0], "simulation", "terms", "wire"), WithinRel(60 * us, 1e-6));
  CHECK_THAT(detail(results.points[0], "simulation", "terms", "sending"), WithinRel(300 * us, 1e-6));
}

TEST_CASE("any number of ranks runs, in several groups at once") {
  const Results results =
      run(on_one_switch(39, "workload: collective, switching: flow, collective.groups: 3", every_collective));
  for (const PointResult& point : results.points) CHECK(std::abs(error_of(point, "refined", "completion_time")) < 1e-6);
  // Of 13 ranks, a broadcast reaches the last sooner than its formula says.
  for (std::size_t i = 0; i < 8; ++i)
    CHECK(std::abs(error_of(results.points[i], "published", "completion_time")) < 1e-6);
  CHECK_THAT(completion(results.points[1]), WithinRel(2 * 4 * 2 * us + 2 * 12.0 / 13 * 1048576 * ns, 1e-6));
}

TEST_CASE("store-and-forward and routers carry a collective") {
  const Results results =
      run(on_one_switch(4, "workload: collective, collective.size: 4000, flit_size: 100, buffer_flits: 64",
                        "sweep: {switching: [store-and-forward, router]}"));
  // A message crosses two links whole. In cycles of 100 ns, it is two links of 10, a router of 4, and 10 flits.
  CHECK_THAT(completion(results.points[0]), WithinRel(6 * 4 * us, 1e-6));
  CHECK_THAT(completion(results.points[1]), WithinRel(6 * 3.4 * us, 1e-6));
  for (const PointResult& point : results.points) CHECK(std::abs(error_of(point, "refined", "completion_time")) < 1e-6);
}

TEST_CASE("flow agrees with cut-through on large collectives that meet no contention") {
  const Results results = run(on_fabric("topology: {kind: fat-tree, ports: 4, levels: 3}, collective.size: 16 MB",
                                        std::string(every_collective) + "sweep: {switching: [flow, cut-through]}"));
  for (std::size_t i = 0; i < results.points.size(); i += 2)
    CHECK_THAT(completion(results.points[i]), WithinRel(completion(results.points[i + 1]), 0.05));
}

TEST_CASE("a tapered tree holds an all-to-all to what its top can carry") {
  const Results results =
      run(on_fabric("topology: {kind: fat-tree, ports: 10, levels: 2, taper: 4, pods: 4}, switching: flow, "
                    "collective: {kind: all-to-all, algorithm: all-at-once, size: 3.2 GB}",
                    "sweep: {routing: [spray, ecmp]}"));
  // 8 hosts each send 24 parts of 0.1 GB through 2 links of 50 GB/s.
  CHECK_THAT(completion(results.points[0]), WithinRel(8 * 24 * 0.1 / 100, 1e-4));
  CHECK(results.points[1].estimate("completion_time")->status == Status::converged);
  CHECK(results.points[1].interval("completion_time")->low > 1.03 * completion(results.points[0]));
  CHECK_THAT(results.points[0].table("simulation", "bottleneck").at(0).item, has("leaf up"));
  CHECK(error_of(results.points[0], "published", "completion_time") < -0.6);
}

TEST_CASE("refined is within 10% of collectives on a fat tree and a dragonfly") {
  const std::string topology =
      GENERATE("{kind: fat-tree, ports: 6, levels: 3, taper: 2, pods: 4}",
               "{kind: dragonfly, hosts_per_switch: 2, switches_per_group: 4, global_links: 2}");
  const Results results =
      run(on_fabric("switching: flow, collective.size: 10 MB, topology: " + topology,
                    "sweep: {collective.algorithm: [ring, halving-doubling], routing: [minimal, spray], "
                    "placement: [packed, random]}\nrun: {precision: 2%}"));
  for (const PointResult& point : results.points) {
    CAPTURE(topology, results.label(point));
    CHECK(std::abs(error_of(point, "refined", "completion_time")) < 0.1);
  }
}

TEST_CASE("background traffic slows a collective by its share of a link, or saturates") {
  const Results results =
      run(on_one_switch(2, "workload: collective, switching: flow, collective: {kind: broadcast, size: 4 MB}",
                        "sweep: {load: [0, 0.5, 1.1]}"));
  CHECK(results.points[0].estimate("completion_time")->status == Status::exact);
  CHECK_THAT(completion(results.points[1]), WithinRel(2 * completion(results.points[0]), 0.03));
  CHECK(std::abs(error_of(results.points[1], "refined", "completion_time")) < 0.03);
  CHECK(results.points[2].estimate("completion_time")->status == Status::saturated);
  CHECK(results.points[2].predicted("refined", "completion_time") == infinity);
}

TEST_CASE("a search finds the size at which a collective takes a given time") {
  const std::string scenario = on_one_switch(16, "workload: collective, switching: flow");
  const PointResult found = Workspace().saturate(scenario, {"--until", "completion_time=360us"}).points.at(0);
  CHECK(agree(found.interval("limit"), 160'000));
  CHECK_THAT(found.predicted("published", "limit").value(), WithinRel(160'000, 1e-6));
  CHECK_THAT(Workspace().command("saturate", scenario).errors, has("--until completion_time"));
}

TEST_CASE("a collective that cannot run is refused with its key") {
  const auto refusal = [](const std::string& keys) {
    const Workspace here;
    here.write("s.yaml", on_one_switch(8, "workload: collective, " + keys));
    const Ending ending = here.weft({"check", "s.yaml"});
    return ending.output + ending.errors;
  };
  CHECK_THAT(refusal("collective.algorithm: binomial"),
             has("s.yaml:2: collective.algorithm: all-reduce takes ring, halving-doubling"));
  CHECK_THAT(refusal("collective.ranks: 5, collective.groups: 2"), has("gives 10 ranks in all, and there are 8 hosts"));
  CHECK_THAT(refusal("collective.groups: 5"), has("fewer than 2 ranks"));
  CHECK_THAT(refusal("switching: wormhole"), has("`wormhole` carries no workload that ends"));
  CHECK_THAT(refusal("message_size: 1 MB"), has("message_size has no effect"));
}

TEST_CASE("the shipped all-reduce names its crossover") {
  // By hand, the ring takes 298.6 µs and 39.69 more for each MB, and halving-doubling 22.6 and 46.25.
  CHECK_THAT(Workspace().weft({"run", source("scenarios/network/all-reduce.yaml"), "--no-report"}).output,
             has("42.1 MB by simulation and 42.1 MB by refined, and nowhere by published"));
}

TEST_CASE("the report of a collective has its timeline and its critical path") {
  const Workspace here;
  REQUIRE(here.command("run", on_one_switch(4, "workload: collective, switching: flow")).succeeded());
  CHECK_THAT(here.read("out/report.html"),
             has("Timeline") && has("rank 3") && has("The critical path by cause") && has("The busiest channels"));
}

}  // namespace weft
