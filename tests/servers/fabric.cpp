#include "tests/servers/machines.hpp"

namespace weft {

TEST_CASE("a message crosses its server's switch, and leaves by one NIC over all planes") {
  const std::string rule = GENERATE("flow", "cut-through");
  const int planes = GENERATE(1, 4);
  CAPTURE(rule, planes);
  const Workspace here;
  here.write("inside.csv", "0,0,1,45000000\n");
  here.write("between.csv", "0,1,2,5000000\n");
  const Results results =
      here.run(fmt::format("system: network\nparameters: {{workload: messages, servers: 2, server: {{gpus: 2, latency: "
                           "1 us}}, link.latency: 3 us, "
                           "switch_delay: 0, topology: {{kind: rails, planes: {}}}, switching: {}}}\nsweep: {{file: "
                           "[inside.csv, between.csv]}}",
                           planes, rule));
  CHECK_THAT(completion(results.points[0]), WithinRel(102 * us, 1e-3));
  CHECK_THAT(completion(results.points[1]), WithinRel(108 * us, 5e-3));
  for (const PointResult& point : results.points)
    for (const char* model : {"published", "refined"})
      CHECK(std::abs(error_of(point, model, "completion_time")) < 5e-3);
}

TEST_CASE("servers run on any topology, routing and rule") {
  const std::string topology =
      GENERATE("kind: rails, ports: 4", "kind: fat-tree, ports: 4, levels: 3", "kind: torus, size: 4x3",
               "kind: dragonfly, hosts_per_switch: 2, switches_per_group: 2, global_links: 1",
               "kind: hyperx, size: 4x3, planes: 2");
  CAPTURE(topology);
  const Results results = run(on_servers(
      fmt::format(
          "topology: {{{}}}, servers: 5, server: {{gpus: 4, nics: 2}}, collective: {{kind: all-to-all, size: 1 MB}}",
          topology),
      "sweep: {switching: [flow, cut-through], routing: [minimal, ecmp, spray, adaptive, valiant, ugal]}\nrun: "
      "{precision: 20%}"));
  // A server sends 16 of the 20 parts of its four vectors by two NICs.
  const Seconds least = 4 * 0.8e6 / 100e9;
  for (const PointResult& point : results.points) {
    CHECK(completion(point) >= least);
    CHECK(completion(point) < 5 * least);
    CHECK(point.interval("hosts")->value == 20);
  }
}

TEST_CASE("traffic among servers is limited by their NICs, in the count and in runs") {
  const std::string rule = GENERATE("store-and-forward", "cut-through", "flow");
  CAPTURE(rule);
  const std::string scenario =
      "system: network\nparameters: {topology.kind: rails, servers: 3, server: {gpus: 4, nics: 2}, "
      "load: 0.5, switching: " +
      rule + "}\nrun: {precision: 3%}";
  // 8 of a GPU's 11 messages leave its server.
  const PointResult point = run(scenario).points.at(0);
  CHECK(agree(point.interval("max_utilisation"), 0.5 * 8 / 11, 0.03));
  CHECK_THAT(limit_of(point, "published"), WithinRel(11.0 / 8, 1e-3));
  CHECK_THAT(Workspace().saturate(scenario).points.at(0).interval("limit").value().high, WithinRel(11.0 / 8, 0.03));
}

TEST_CASE("rails grow with their servers, and keep each rail's NICs together") {
  const Results results =
      run(on_servers("server.gpus: 8, collective.size: 1 GB", "sweep: {servers: [8, 32, 64, 257]}"));
  const std::vector<double> diameters{0, 2, 2, 4};
  for (std::size_t i = 0; i < diameters.size(); ++i)
    CHECK(results.points[i].interval("diameter")->value == diameters[i]);
  // Eight leaves send 256 links to four switches of 64 ports, and a ring takes none of them.
  CHECK(results.points[1].interval("switches")->value == 12);
  CHECK(results.points[1].interval("cables")->value == 512);
  CHECK_FALSE(is_used(results.points[1], "leaf up"));
  CHECK(is_used(results.points[2], "leaf up"));
}

TEST_CASE("ranks of one host talk at the speed of their server") {
  const Workspace here;
  here.write("hosts.txt", "host-0:4\n");
  const PointResult point = here.run(on_one_switch(2,
                                                   "workload: collective, collective.size: 4 MB, placement: hosts.txt, "
                                                   "server: {bandwidth: 100 GB/s, latency: 1 us}"))
                                .points.at(0);
  CHECK_THAT(completion(point), WithinRel(6 * (10 + 2) * us, 1e-6));
  for (const char* model : {"published", "refined"}) CHECK(std::abs(error_of(point, model, "completion_time")) < 1e-6);
}

TEST_CASE("a GOAL send leaves by the NIC that it names") {
  const Workspace here;
  for (const int second : {0, 1})
    here.write(fmt::format("{}.goal", second),
               fmt::format("num_ranks 2\nrank 0 {{\nsend 5000000b to 1 nic 0\nsend 5000000b to 1 nic {}\n}}\n"
                           "rank 1 {{\nrecv 5000000b from 0\nrecv 5000000b from 0\n}}\n",
                           second));
  const Results results = here.run(
      "system: network\nparameters: {workload: schedule, topology.kind: rails, servers: 2, server.nics: 2, "
      "switch_delay: 0}\n"
      "sweep: {file: [0.goal, 1.goal]}");
  CHECK_THAT(completion(results.points[0]), WithinRel(200 * us, 1e-6));
  CHECK_THAT(completion(results.points[1]), WithinRel(100 * us, 1e-6));
  for (const PointResult& point : results.points)
    for (const char* model : {"published", "refined"})
      CHECK(std::abs(error_of(point, model, "completion_time")) < 1e-6);
}

TEST_CASE("servers that do not fit are refused with the reason") {
  const auto [keys, reason] = GENERATE(table<std::string, std::string>({
      {"topology: {kind: fat-tree}, servers: 5, server.gpus: 8", "s.yaml:2: servers: needs 40 host ports"},
      {"servers: 1", "gives 1 host"},
      {"servers: 2, server.gpus: 300", "set server.nics"},
      {"servers: 100000, server.gpus: 8", "the limit is 262144"},
      {"topology.planes: 2, switching: router", "cut-through, ethernet or flow"},
      {"topology.planes: 2, failures.links: 1", "all planes are alike"},
      {"collective: {kind: all-gather, algorithm: tree}", "all-gather takes ring, halving-doubling, nccl or mpi"},
      {"collective: {algorithm: halving-doubling, protocol: LL}", "is for the algorithms that NCCL has"},
  }));
  CHECK_THAT(Workspace().command("check", on_servers(keys)).errors, has(reason));
}

}  // namespace weft
