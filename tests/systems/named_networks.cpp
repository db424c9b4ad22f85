#include "tests/support.hpp"

namespace weft {
namespace {

std::string network(const std::string& parameters, const std::string& more = "") {
  return "system: network\nparameters: {" + parameters + "}\n" + more;
}

double simulated(const PointResult& point, const std::string& metric) {
  return point.estimate(metric)->interval.value().value;
}

std::string refusal(const std::string& scenario) { return Workspace().command("check", scenario).errors; }

}  // namespace

TEST_CASE("refined is exact for lone packets through routers") {
  for (const char* keys :
       {"topology: {kind: mesh, size: 4x4}, buffer_flits: 3, traffic.pattern: bit-complement",
        "topology: {kind: torus, size: 5x5}, link.latency: 20 ns, host_link.latency: 0, traffic.pattern: tornado",
        "topology.kind: fat-tree, host_link.bandwidth: 100 Gb/s, router.credit_delay: 9, traffic: {pattern: shift, "
        "offset: 4}",
        "topology: {kind: hyperx, size: 3x3}, router: {switch_allocation_cycles: 2, routing_cycles: 3}, "
        "traffic.pattern: neighbour",
        "topology.kind: dragonfly, global_link.latency: 0.1 us, router.internal_speedup: 2",
        "topology: {kind: mesh, size: 3x3}, routing: valiant, buffer_flits: 1"}) {
    CAPTURE(keys);
    const PointResult point =
        run(network(std::string(keys) + ", switching: router, load: 1e-6", "run: {samples: 20000}")).points.at(0);
    const double predicted = point.predicted("refined", "latency").value();
    CHECK(agree(point.estimate("latency")->interval, predicted, 0.002 * predicted));
  }
}

TEST_CASE("refined follows routers under load, and the textbook estimate does not") {
  const Results results =
      run(network("topology: {kind: mesh, size: 6x6}, switching: router, message_size: 2 KiB, buffer_flits: 4",
                  "cases: {one: {load: 0.12}, four: {virtual_channels: 4, load: 0.3}}\nrun: {samples: 1e5}"));
  for (const PointResult& point : results.points) CHECK(std::abs(error_of(point, "refined", "latency")) < 0.05);
  CHECK(error_of(results.points[0], "published", "latency") < -0.1);
}

TEST_CASE("load stands in place of rate") {
  const std::string mesh = "topology: {kind: mesh, size: 4x4}, message_size: 5000 B";
  const Results results = run(network(mesh + ", rate: 5", "sweep: {load: [0.25]}\nmodels: {mine: {throughput: rate}}"));
  CHECK(results.system.load == "load");
  CHECK(agree(results.points[0].estimate("accepted_load")->interval, 0.25, 0.002));
  CHECK_THAT(results.points[0].predicted("mine", "throughput").value(), WithinRel(0.25 * 50e9 / 5000, 1e-9));

  // The middle channel of a row carries what its 2 hosts send to 8 of their 15 destinations.
  const PointResult limit = Workspace().saturate(network(mesh), {"--along", "load"}).points.at(0);
  CHECK_THAT(simulated(limit, "limit"), WithinRel(15.0 / 16, 1e-6));
  CHECK_THAT(limit.predicted("refined", "limit").value(), WithinRel(15.0 / 16, 1e-6));
  CHECK_THAT(predict(network(mesh, "sweep: {load: auto}")).points.back().load, WithinRel(0.95 * 15 / 16, 0.001));

  CHECK(Workspace().predict(network(mesh + ", load: 0.1"), {"--set", "rate=7"}).points[0].load == 7);
  CHECK_THAT(refusal(network(mesh + ", rate: 5, load: 0.1")), has("s.yaml:2: load: stands in place of rate"));
  CHECK_THAT(refusal(network(mesh, "cases: {a: {rate: 5}, b: {load: 0.1}}")),
             has("give all points the same kind of load"));
}

TEST_CASE("a dragonfly's worst pattern fills one global link, unless packets take detours") {
  const Results results =
      Workspace().saturate(network("topology: {kind: dragonfly, hosts_per_switch: 2}, traffic.pattern: next-group, "
                                   "switching: router, message_size: 1 KiB, "
                                   "virtual_channels: 6, load: 0.1",
                                   "sweep: {routing: [minimal, valiant, ugal]}\nrun: {precision: 10%}"));
  CHECK(agree(results.points[0].estimate("limit")->interval, 1.0 / 8, 0.005));
  CHECK_THAT(results.points[0].table("simulation", "bottleneck").at(0).item, has("global (group "));
  for (const std::size_t detours : {1U, 2U}) CHECK(simulated(results.points[detours], "limit") > 2.0 / 8);
}

TEST_CASE("the new patterns pair the hosts that their definitions name") {
  // A lone message crosses each link in 1 µs.
  const auto links = [](const std::string& keys) {
    return predict(network(keys + ", link.bandwidth: 1 GB/s, message_size: 1000 B, load: 1e-9"))
               .points[0]
               .predicted("refined", "latency")
               .value() /
           us;
  };
  CHECK_THAT(links("topology: {kind: torus, size: 8x8}, traffic.pattern: tornado"), WithinRel(2 + 3 + 3, 1e-6));
  CHECK_THAT(links("topology: {kind: torus, size: 8x8}, traffic.pattern: neighbour"), WithinRel(2 + 1 + 1, 1e-6));
  CHECK_THAT(links("topology: {kind: mesh, size: 4}, traffic.pattern: incast"), WithinRel(2 + 2, 1e-6));
  CHECK_THAT(links("topology: {kind: mesh, size: 4}, traffic.pattern: shuffle"), WithinRel(2 + 1, 1e-6));
  CHECK_THAT(links("topology: {kind: mesh, size: 4}, traffic: {pattern: shuffle, to_self: true}"),
             WithinRel(2 + 0.5, 1e-6));
}

TEST_CASE("platform files and named topologies stand side by side") {
  const Workspace here;
  const std::string tree = "topology: {kind: fat-tree, ports: 4}, link.latency: 10 ns";
  const Ending exported = here.command("platform", network(tree));
  std::filesystem::copy(here / exported.output.substr(0, exported.output.find('\n')), here / "tree.xml");
  const std::string both = fmt::format("cases: {{named: {{{}}}, file: {{platform: tree.xml}}}}\n", tree);
  const Results results =
      here.run(network("load: 1e-6", both + "sweep: {switching: [store-and-forward, wormhole, router]}"));
  for (std::size_t rule = 0; rule < 3; ++rule) {
    const double named = results.points[rule].predicted("refined", "latency").value();
    CHECK_THAT(results.points[3 + rule].predicted("refined", "latency").value(), WithinRel(named, 1e-4));
    for (const std::size_t point : {rule, 3 + rule})
      CHECK(agree(results.points[point].estimate("latency")->interval, named, 0.005 * named));
  }
  // What a run records of its scenario means the same.
  CHECK(here.run(results.provenance.scenario).points.back().seed == results.points.back().seed);

  const Results swept =
      here.run("system: network\nsweep: {platform: [tree.xml, 'weft:torus.xml']}\nrun: {samples: 1000}");
  CHECK(simulated(swept.points[0], "hosts") == 8);
  CHECK(simulated(swept.points[1], "hosts") == 64);
}

TEST_CASE("routers on a platform file get classes that break its cycles") {
  const std::string torus =
      "system: network\nplatform: weft:torus.xml\nparameters: {switching: router, message_size: 1 KiB, load: 2";
  const PointResult point = run(torus + "}\nrun: {precision: 5%}").points.at(0);
  CHECK(point.estimate("latency")->status == Status::saturated);
  CHECK(simulated(point, "accepted_load") > 0.01);
  CHECK_THAT(refusal(torus + ", virtual_channels: 1}"), has("virtual_channels: the routing needs at least"));
}

TEST_CASE("adaptive routing under the older switching rules relieves a hot link") {
  for (const std::string rule : {"store-and-forward", "wormhole"}) {
    const Results results =
        run(network("topology: {kind: fat-tree, ports: 8}, message_size: 1 KiB, load: 0.3, switching: " + rule,
                    "sweep: {routing: [ecmp, adaptive]}\nrun: {precision: 0.5%}"));
    CHECK(results.points[1].estimate("latency")->interval->high < results.points[0].estimate("latency")->interval->low);
  }
}

TEST_CASE("choices that cannot go together are refused with the reason") {
  CHECK_THAT(refusal(network("topology.kind: torus, switching: wormhole")),
             has("s.yaml:2: switching: `wormhole` has no virtual channels"));
  CHECK_THAT(refusal(network("topology.kind: dragonfly, routing: ugal, switching: router, virtual_channels: 2")),
             has("needs at least 3"));
  CHECK_THAT(refusal(network("platform: 'weft:torus.xml', routing: valiant")), has("routing: needs topology.kind"));
  CHECK_THAT(refusal(network("platform: 'weft:torus.xml', topology.kind: mesh")), has("stands in place of platform"));
  CHECK_THAT(refusal(network("topology.kind: mesh, traffic.pattern: next-group")),
             has("needs the groups of a `dragonfly`"));
  CHECK_THAT(refusal(network("topology: {kind: mesh, size: 1000x1000}")), has("and the limit is 262144"));
  CHECK_THAT(refusal(network("topology: {kind: fat-tree, ports: 7}")), has("topology.ports: expected an even number"));
}

}  // namespace weft
