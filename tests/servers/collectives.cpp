#include "tests/servers/machines.hpp"

namespace weft {
namespace {

std::string choice_at(const PointResult& point) { return point.table(simulation, tables::algorithm).at(0).item; }

}  // namespace

TEST_CASE("a binomial reduce takes a message's time for each child of the root") {
  const auto [servers, children] = GENERATE(table<int, double>({{3, 2}, {4, 2}, {5, 3}, {7, 3}, {9, 4}}));
  const PointResult point =
      run(on_servers(
              fmt::format("servers: {}, collective: {{kind: reduce, algorithm: binomial, size: 1 GB}}", servers)))
          .points.at(0);
  CHECK_THAT(completion(point), WithinRel(children * 0.02, 1e-3));
  CHECK_THAT(point.predicted("refined", "completion_time").value(), WithinRel(children * 0.02, 1e-3));
}

TEST_CASE("rings reach the sum of the NICs in use, and one server its own bandwidth") {
  const auto [keys, expected] = GENERATE(table<std::string, BytesPerSecond>({
      {"servers: 10, server.gpus: 8", 400e9},
      {"servers: 10, server: {gpus: 8, nics: 2}", 100e9},
      {"servers: 3, server: {gpus: 2, nics: 4}", 200e9},
      {"servers: 10, server.gpus: 8, collective.ranks: 20, placement: spread", 100e9},
      {"servers: 4, server.gpus: 8, topology.planes: 4", 400e9},
      {"servers: 4, server: {gpus: 8, bandwidth: 300 GB/s}", 300e9},
      {"servers: 4, server.gpus: 4, link.efficiency: 0.6", 120e9},
      {"servers: 1, server.gpus: 8", 450e9},
      {"servers: 1, server: {gpus: 72, efficiency: 80%}", 360e9},
  }));
  CAPTURE(keys);
  const Results results =
      run(on_servers(keys + ", collective: {size: 4000 GB, algorithm: ring}",
                     "sweep: {collective.kind: [all-reduce, all-gather, reduce-scatter, broadcast, reduce]}"));
  for (const PointResult& point : results.points) {
    CHECK_THAT(bus_bandwidth(point), WithinRel(expected, 2e-3));
    for (const char* model : {"published", "refined"})
      CHECK(std::abs(error_of(point, model, "completion_time")) < 2e-3);
  }
}

TEST_CASE("trees and the server's switch reach what their links allow") {
  const auto [keys, time] = GENERATE(table<std::string, Seconds>({
      {"servers: 16, server.gpus: 4, collective.algorithm: tree", 2 * 400 / (0.92 * 200)},
      {"servers: 7, server.gpus: 4, collective.algorithm: tree", 2 * 400 / (0.92 * 200)},
      {"servers: 2, server: {gpus: 4, nics: 1}, collective.algorithm: tree", 400 / (0.92 * 50)},
      {"servers: 1, server.gpus: 8, collective.algorithm: in-network", 400 * (1 + 1.0 / 8) / 450},
      {"servers: 8, server.gpus: 4, collective.algorithm: in-network", 2 * 400 / 200.0},
      // Of a GPU's vector, 7/8 leave its server by a NIC of its own.
      {"servers: 8, server.gpus: 4, collective: {kind: all-to-all, algorithm: nccl}", 400 * 7.0 / 8 / 50},
      {"servers: 8, server.gpus: 4, collective.kind: send-receive", 400 / 50.0},
  }));
  CAPTURE(keys);
  const PointResult point = run(on_servers(keys + ", collective.size: 400 GB")).points.at(0);
  CHECK_THAT(completion(point), WithinRel(time, 2e-3));
  for (const char* model : {"published", "refined"}) CHECK(std::abs(error_of(point, model, "completion_time")) < 2e-3);
}

TEST_CASE("an empty all-reduce takes NCCL's latencies") {
  const Results results =
      run(on_servers("servers: 8, server.gpus: 4, switch_delay: 0, collective: {size: 0, protocol: Simple}",
                     "sweep: {collective.algorithm: [ring, tree, in-network]}"));
  // The ring's slowest chunk crosses 16 of its 62 hops between servers, where the mean is 15.5.
  const std::vector<double> microseconds{8.4 + 46 * 3.4 + 16 * 14, 8.4 + 2 * (3 * 4 + 3 * 14), 25 + 2 * 3 * 20.9};
  for (std::size_t i = 0; i < microseconds.size(); ++i)
    CHECK_THAT(completion(results.points[i]), WithinRel(microseconds[i] * us, 1e-5));
  CHECK_THAT(results.points[0].predicted("published", "completion_time").value(),
             WithinRel((8.4 + 48 * 3.4 + 14 * 14) * us, 1e-9));
}

TEST_CASE("an all-to-all stays on its rails") {
  const PointResult point = run(on_servers("servers: 32, server.gpus: 4, collective.kind: all-to-all")).points.at(0);
  CHECK(is_used(point, "NIC out"));
  CHECK_FALSE(is_used(point, "leaf up"));
}

TEST_CASE("nccl chooses by the size and the servers, and says what") {
  const Results results = run(on_servers("server: {gpus: 8, nics: 2, reduces: false}, collective.algorithm: nccl",
                                         "sweep: {servers: [2, 16], collective.size: [1 KiB, 16 GiB]}"));
  CHECK(choice_at(results.points[1]) == "tree, Simple");
  CHECK(bus_bandwidth(results.points[1]) > 1.5 * 100e9);
  CHECK(choice_at(results.points[2]) == "tree, LL");
  CHECK(choice_at(results.points[3]) == "ring, Simple");
  CHECK_THAT(results.points[3].estimate("completion_time")->note, has("ring, Simple"));
  const Results one = run(on_servers("servers: 1, server.gpus: 8, collective: {algorithm: nccl, size: 1 GiB}",
                                     "sweep: {server.reduces: [false, true]}"));
  CHECK(choice_at(one.points[0]) == "ring, Simple");
  CHECK(choice_at(one.points[1]) == "in-network, Simple");
}

TEST_CASE("pipelined collectives are within 2% of their chunked twins") {
  const std::string fabric = GENERATE("servers: 4, server.gpus: 4, link.latency: 500 ns",
                                      "topology: {kind: fat-tree, taper: 3}, servers: 5, server: {gpus: 3, nics: 2}, "
                                      "link: {latency: 1 us, bandwidth: 100 Gb/s}",
                                      "servers: 3, server.gpus: 2, link.latency: 200 ns, switching: cut-through");
  CAPTURE(fabric);
  const std::string sizes = fabric.ends_with("cut-through") ? "1 MiB, 160 MiB" : "1 MiB, 32 MiB, 1 GiB";
  const Results results =
      run(on_servers(fabric, "sweep: {collective.size: [" + sizes + "], detail: [fast, plain]}\n" + R"(cases:
  a: {collective: {algorithm: ring}}
  b: {collective: {algorithm: tree}}
  c: {collective: {algorithm: in-network, protocol: Simple}}
  d: {collective: {algorithm: nccl}}
  e: {collective: {algorithm: nccl, kind: broadcast}})"));
  std::size_t shortcuts = 0;
  for (std::size_t i = 0; i < results.points.size(); i += 2) {
    CAPTURE(i);
    CHECK_THAT(completion(results.points[i]), WithinRel(completion(results.points[i + 1]), 0.02));
    if (results.points[i].estimate("completion_time")->samples <
        results.points[i + 1].estimate("completion_time")->samples)
      ++shortcuts;
  }
  CHECK(shortcuts >= 5);
}

TEST_CASE("reduce and send-receive equal their formulas on one switch") {
  const Results results = run(on_one_switch(16, "workload: collective, collective.size: 160000", R"(cases:
  a: {collective.kind: reduce}
  b: {collective.kind: send-receive}
  c: {collective: {kind: send-receive, window: 3}})"));
  const std::vector<double> microseconds{4 * 162, 162, 482};
  for (std::size_t i = 0; i < microseconds.size(); ++i) {
    CHECK_THAT(completion(results.points[i]), WithinRel(microseconds[i] * us, 1e-6));
    for (const char* model : {"published", "refined"})
      CHECK(std::abs(error_of(results.points[i], model, "completion_time")) < 1e-6);
  }
  CHECK_THAT(bus_bandwidth(results.points[2]), WithinRel(480000 / (482 * us), 1e-6));
}

}  // namespace weft
