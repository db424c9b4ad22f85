#include "tests/programs.hpp"

namespace weft {
namespace {

std::string packets(const std::string& parameters, const std::string& more = "") {
  return "system: network\nparameters: {switching: cut-through, " + parameters + "}\n" + more;
}

double simulated_value(const PointResult& point, const std::string& metric) {
  return point.interval(metric).value().value;
}

}  // namespace

TEST_CASE("two hosts are an M/G/1 queue in order, and near processor sharing in turn") {
  const Workspace here;
  here.write("sizes.txt", "1000 0.8\n21000 0.8\n21000 1\n");
  const Results results =
      here.run(packets("topology: {kind: fat-tree, ports: 2, levels: 1}, link.bandwidth: 1 GB/s, switch_delay: 0, "
                       "message_sizes: sizes.txt, packet_size: 100, load: 0.6",
                       "sweep: {injection: [in-order, in-turn]}\nrun: {samples: 3e5}"));
  // The mean is 5 µs, and the mean square 89.
  const double in_order = 5 + 0.6 / 5 * 89 / (2 * 0.4);
  CHECK(agree(results.points[0].interval("latency"), in_order * us, 0.005 * in_order * us));
  CHECK_THAT(results.points[0].predicted("refined", "latency").value(), WithinRel(in_order * us, 1e-6));
  CHECK_THAT(simulated_value(results.points[1], "latency"), WithinRel(5 / 0.4 * us, 0.03));
  CHECK_THAT(results.points[1].predicted("refined", "latency").value(), WithinRel(5 / 0.4 * us, 0.03));
  CHECK_THAT(simulated_value(results.points[1], "slowdown"), WithinRel(1 / 0.4, 0.05));
  CHECK(simulated_value(results.points[0], "slowdown_p99") > 3 * simulated_value(results.points[1], "slowdown_p99"));
  CHECK(agree(results.points[1].interval("accepted_load"), 0.6, 0.003));
  const std::vector<Detail> by_size = results.points[0].table(simulation, tables::slowdown);
  const auto small = std::ranges::find(by_size, "messages", &Detail::quantity);
  CHECK(small->item == "up to 1 kB");
  CHECK_THAT(small->value / static_cast<double>(results.points[0].estimate("latency")->samples), WithinAbs(0.8, 0.01));
}

TEST_CASE("a lone message has a slowdown of 1 under every rule") {
  const Workspace here;
  here.write("sizes.txt", "100 0\n20000 1\n");
  const Results results = here.run(
      "system: network\nparameters: {topology: {kind: fat-tree, ports: 4}, routing: spray, link.latency: 1 us, "
      "message_sizes: sizes.txt, load: 1e-9}\n"
      "sweep: {switching: [store-and-forward, wormhole, router, cut-through]}\nrun: {samples: 1000}");
  for (const PointResult& point : results.points) CHECK(simulated_value(point, "slowdown") == 1);
}

TEST_CASE("a heavy tail keeps a short run from being called converged") {
  const Workspace here;
  here.write("sizes.txt", "1000 0.9999\n1e7 1\n");
  const Results results =
      here.run(packets("topology: {kind: fat-tree, ports: 2, levels: 1}, message_sizes: sizes.txt, load: 0.3",
                       "run: {samples: 1e4, precision: 20%}"));
  CHECK(results.points[0].estimate("latency")->is_tentative);
}

TEST_CASE("one flow gets the share of a long link that its credits allow") {
  const Results results = Workspace().saturate(
      packets("topology: {kind: mesh, size: 2}, link: {bandwidth: 1 GB/s, latency: 5 us}, host_link.latency: 0, "
              "switch_delay: 1 us, packet_size: 1000, message_size: 8000, load: 0.1",
              "sweep: {buffer_size: [3000, enough]}\nrun: {precision: 3%}"));
  for (const auto& [point, share] : {std::pair{0U, 3.0 / 12}, {1U, 1.0}}) {
    CHECK(agree(results.points[point].interval("limit"), share));
    CHECK_THAT(results.points[point].predicted("refined", "limit").value(), WithinRel(share, 0.01));
  }
}

TEST_CASE("under next-group, detours carry several times what the one global link does") {
  const Results results = Workspace().saturate(
      packets("topology: {kind: dragonfly, hosts_per_switch: 3, switches_per_group: 6, global_links: 3}, "
              "traffic.pattern: next-group, message_size: 4 KiB, load: 0.1",
              "sweep: {routing: [minimal, valiant, ugal]}\nrun: {precision: 10%}"));
  CHECK(agree(results.points[0].interval("limit"), 1.0 / 18));
  for (const std::size_t detours : {1U, 2U}) CHECK(highest_stable(results.points[detours]) > 3.0 / 18);
}

TEST_CASE("cut-through agrees with routers that have large buffers") {
  // A cycle is 10 ns. A router takes 4 and a link 1, and a packet's first cycle is spent at its host.
  const Results results = run(
      "system: network\nparameters: {topology: {kind: fat-tree, ports: 8, levels: 3}, link: {bandwidth: 10 GB/s, "
      "latency: 10 ns}, message_size: 800}\n"
      "cases: {router: {switching: router, flit_size: 100, buffer_flits: 256, router.routing_cycles: 0, "
      "router.traversal_cycles: 2, router.input_speedup: 4, virtual_channels: 4, router.hold_switch: true},\n"
      "  packets: {switching: cut-through, switch_delay: 40 ns, buffer_size: 1 MB}}\nsweep: {load: [0.01, 0.2, 0.4]}");
  for (std::size_t load = 0; load < 3; ++load)
    CHECK_THAT(simulated_value(results.points[3 + load], "latency"),
               WithinRel(simulated_value(results.points[load], "latency"), load == 0 ? 1e-3 : 0.05));
}

TEST_CASE("refined follows cut-through, on files and with failed links too") {
  const Results results =
      run(packets("message_size: 6000",
                  "cases:\n  file: {platform: 'weft:torus.xml'}\n  tree: {platform: 'weft:tapered-tree.xml'}\n"
                  "  failed: {topology.kind: fat-tree, failures.links: 4, routing: ecmp, link.latency: 1 us, "
                  "buffer_size: 8 KiB, message_size: 40000}\n"
                  "  slow hosts: {topology.kind: fat-tree, host_link.bandwidth: 10 Gb/s, message_size: 8192}\n"
                  "sweep: {load: [1e-6]}\nrun: {samples: 20000}"));
  for (const PointResult& point : results.points) {
    const double predicted = point.predicted("refined", "latency").value();
    CHECK(agree(point.interval("latency"), predicted, 0.002 * predicted));
  }
  const PointResult loaded =
      run(packets("topology.kind: fat-tree, failures.links: 2, link.latency: 50 ns, load: 0.35")).points.at(0);
  CHECK(std::abs(error_of(loaded, "refined", "latency")) < 0.05);
}

TEST_CASE("failed links are counted, avoided, and refused if the fabric falls apart") {
  const Results results = run(packets("topology: {kind: torus, size: 8}, list_channels: true, load: 0.05",
                                      "sweep: {failures.links: [0, 1]}\nrun: {samples: 1e4}"));
  CHECK(simulated_value(results.points[1], "cables") == 15);
  CHECK(results.points[0].predicted("published", "diameter") == 4);
  CHECK(results.points[1].predicted("published", "diameter") == 7);
  const auto rows = results.points[1].table("simulation", "utilisation");
  CHECK(rows.size() == 32);
  CHECK(std::ranges::count(rows, 0.0, &Detail::value) == 2);

  const auto refusal = [](const std::string& keys) {
    return Workspace().command("check", packets("topology: {kind: torus, size: 8}, " + keys)).errors;
  };
  CHECK_THAT(refusal("failures.links: 2"), has("s.yaml:2: failures.links: with 2 failed links the fabric falls apart"));
  CHECK_THAT(refusal("failures.links: 100%"), has("expected a share below 100%, or a whole number"));
  CHECK_THAT(refusal("buffer_size: 1 KiB"), has("buffer_size: must hold a packet"));
}

}  // namespace weft
